// The little of snarkjs that the benchmark calls; the package has no types of its own.
declare module "snarkjs" {
  type Curve = import("../src/ffjavascript.js").FfCurve & { terminate(): Promise<void> };

  export const groth16: {
    prove(key: unknown, witness: unknown): Promise<{ proof: unknown; publicSignals: unknown }>;
    verify(key: unknown, publicSignals: unknown, proof: unknown): Promise<boolean>;
  };
  export const zKey: { exportVerificationKey(key: unknown): Promise<{ curve: string }> };
  export const curves: { getCurveFromName(name: string): Promise<Curve> };
}
