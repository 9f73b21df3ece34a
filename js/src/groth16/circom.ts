// Runs the witness calculator that circom 2 compiles to WebAssembly.
//
// The module and its caller pass field elements through one register of 32-bit words, the least
// significant first. It knows its inputs only by a hash of their names, and computes the whole
// witness inside the call that sets the last of them.
import { messageOf, WmsmError } from "../errors.js";

interface Calculator {
  memory?: WebAssembly.Memory;
  init(sanityCheck: number): void;
  getFieldNumLen32(): number;
  getInputSize(): number;
  getWitnessSize(): number;
  /** 0 for a name that is no input. The first releases of circom 2 lack it. */
  getInputSignalSize?(hashHigh: number, hashLow: number): number;
  /** Gives the pending message a character at a time, and then 0. */
  getMessageChar(): number;
  readSharedRWMemory(word: number): number;
  writeSharedRWMemory(word: number, value: number): void;
  /** From the register. */
  setInputSignal(hashHigh: number, hashLow: number, index: number): void;
  /** Into the register. */
  getRawPrime(): void;
  /** Into the register. */
  getWitness(index: number): void;
}

/** By the code that the module gives its exception handler. */
const EXCEPTIONS: Record<number, string> = {
  1: "the circuit has no input of that name",
  2: "there are more values than the circuit has inputs",
  3: "an input was given twice",
  // Applications' tests look for the words in brackets, which are circom's.
  4: "the inputs break a constraint or an assertion of the circuit (Assert Failed)",
  5: "the circuit ran out of memory",
  6: "an input has more values than its signal",
};

export async function compileCircuit(bytes: Uint8Array): Promise<WebAssembly.Module> {
  const module = await WebAssembly.compile(bytes as BufferSource).catch((error: unknown) => {
    throw new WmsmError("argument", `the circuit is not WebAssembly: ${messageOf(error)}`);
  });
  if (WebAssembly.Module.exports(module).some(({ name }) => name === "setInputSignal")) {
    return module;
  }
  throw new WmsmError("argument", "the circuit's .wasm is no witness calculator of circom 2");
}

/** The bytes of a .wtns file. Each call has an instance of its own, and wipes it. */
export async function calculateWitness(
  circuit: WebAssembly.Module,
  signals: Map<string, bigint[]>,
): Promise<Uint8Array> {
  const runtime = makeRuntime(() => calculator);
  const instance = await WebAssembly.instantiate(circuit, { runtime });
  const calculator = instance.exports as unknown as Calculator;
  try {
    calculator.init(0);
    checkSizes(calculator, signals);
    setInputs(calculator, signals);
    return writeWtns(calculator);
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    throw new WmsmError("witness", `the circuit stopped on these inputs: ${error.message}`);
  } finally {
    if (calculator.memory) new Uint8Array(calculator.memory.buffer).fill(0);
  }
}

/** What the module imports: the circuit's `log`, and its failures. */
function makeRuntime(calculator: () => Calculator): WebAssembly.ModuleImports {
  const trace: string[] = [];
  const line: string[] = [];
  return {
    printErrorMessage: () => trace.push(readMessage(calculator())),
    exceptionHandler(code: number) {
      const cause = EXCEPTIONS[code] ?? `the circuit failed with code ${code}`;
      throw new WmsmError(code === 4 ? "witness" : "argument", [cause, ...trace].join("\n"));
    },
    showSharedRWMemory: () => line.push(String(readRegister(calculator()))),
    writeBufferMessage() {
      const text = readMessage(calculator());
      if (text === "\n") console.log(line.splice(0).join(" "));
      else line.push(text);
    },
    printDebug: (value: number) => console.log(value),
  };
}

function readMessage(calculator: Calculator): string {
  const bytes = [];
  for (let byte; (byte = calculator.getMessageChar()) !== 0;) bytes.push(byte);
  return new TextDecoder().decode(Uint8Array.from(bytes));
}

function readRegister(calculator: Calculator): bigint {
  let value = 0n;
  for (let word = calculator.getFieldNumLen32() - 1; word >= 0; word--) {
    value = (value << 32n) | BigInt(calculator.readSharedRWMemory(word) >>> 0);
  }
  return value;
}

/** FNV-1a in 64 bits. */
function hashName(name: string): [high: number, low: number] {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(name)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return [Number(hash >> 32n), Number(BigInt.asUintN(32, hash))];
}

/** Before any input is set: the last one starts the circuit, whose failure would hide the cause. */
function checkSizes(calculator: Calculator, signals: Map<string, bigint[]>): void {
  let given = 0;
  for (const [name, { length }] of signals) {
    const size = calculator.getInputSignalSize?.(...hashName(name)) ?? length;
    if (size <= 0) throw new WmsmError("argument", `the circuit has no input "${name}"`);
    if (size !== length) {
      throw new WmsmError("argument", `the input "${name}" takes ${values(size)}, not ${length}`);
    }
    given += length;
  }
  const wanted = calculator.getInputSize();
  if (given < wanted) {
    const names = [...signals.keys()].join(", ") || "none";
    const counts = `the circuit takes ${values(wanted)} and got ${given}`;
    throw new WmsmError("argument", `an input is missing: ${counts}. Those given: ${names}`);
  }
}

const values = (count: number): string => `${count} ${count === 1 ? "value" : "values"}`;

function setInputs(calculator: Calculator, signals: Map<string, bigint[]>): void {
  const words = calculator.getFieldNumLen32();
  calculator.getRawPrime();
  const prime = readRegister(calculator);
  for (const [name, integers] of signals) {
    const hash = hashName(name);
    for (const [index, integer] of integers.entries()) {
      let rest = ((integer % prime) + prime) % prime;
      for (let word = 0; word < words; word++, rest >>= 32n) {
        calculator.writeSharedRWMemory(word, Number(BigInt.asUintN(32, rest)));
      }
      calculator.setInputSignal(...hash, index);
    }
  }
}

/** A .wtns names its prime, so the prover can tell a circuit of another curve from a bad witness. */
function writeWtns(calculator: Calculator): Uint8Array {
  const [MAGIC, VERSION, SECTIONS, FRAME_WORDS] = [0x736e7477, 2, 2, 11];
  const [words, count] = [calculator.getFieldNumLen32(), calculator.getWitnessSize()];
  const file = new Uint32Array(FRAME_WORDS + words * (1 + count));
  let at = 0;
  const put = (...values: number[]): void => values.forEach((value) => (file[at++] = value));
  const putRegister = (): void => {
    for (let word = 0; word < words; word++) file[at++] = calculator.readSharedRWMemory(word);
  };
  // A section's length has 64 bits. No 32-bit module holds a witness that needs the upper half.
  const openSection = (id: number, length: number): void => put(id, 4 * length, 0);

  put(MAGIC, VERSION, SECTIONS);
  openSection(1, words + 2);
  put(4 * words);
  calculator.getRawPrime();
  putRegister();
  put(count);
  openSection(2, words * count);
  for (let i = 0; i < count; i++) {
    calculator.getWitness(i);
    putRegister();
  }
  return new Uint8Array(file.buffer);
}
