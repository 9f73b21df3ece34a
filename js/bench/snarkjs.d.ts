// The little of snarkjs that the benchmark calls; the package has no types of its own.
declare module "snarkjs" {
  type Group = import("../src/ffjavascript.js").FfGroup & {
    eq(a: Uint8Array, b: Uint8Array): boolean;
  };
  export interface Curve {
    G1: Group;
    G2: Group;
    terminate(): Promise<void>;
  }

  export const groth16: {
    prove(key: unknown, witness: unknown): Promise<{ proof: unknown; publicSignals: unknown }>;
    verify(key: unknown, publicSignals: unknown, proof: unknown): Promise<boolean>;
  };
  export const zKey: { exportVerificationKey(key: unknown): Promise<{ curve: string }> };
  export const curves: { getCurveFromName(name: string): Promise<Curve> };
}
