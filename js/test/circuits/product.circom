pragma circom 2.0.0;

// The circuit of the public keys multiplier2_final.zkey and multiplier2_bls_final.zkey.
template Product() {
    signal input a;
    signal input b;
    signal output c <== a * b;
}

component main = Product();
