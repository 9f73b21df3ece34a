type Integer = string | bigint | number;

/** The arguments of `verifyProof` in snarkjs's Solidity verifier: JSON without the outer brackets. */
export function exportSolidityCallData(
  proof: {
    pi_a: readonly Integer[];
    pi_b: readonly (readonly Integer[])[];
    pi_c: readonly Integer[];
  },
  publicSignals: readonly Integer[],
): Promise<string> {
  const words = (values: readonly Integer[]): string[] =>
    values.map((value) => `0x${BigInt(value).toString(16).padStart(64, "0")}`);
  const [a, c] = [proof.pi_a, proof.pi_c].map((point) => words(point.slice(0, 2)));
  // The EVM takes the imaginary part first.
  const b = proof.pi_b.slice(0, 2).map((coordinate) => words(coordinate).reverse());
  return Promise.resolve(JSON.stringify([a, b, c, words(publicSignals)]).slice(1, -1));
}
