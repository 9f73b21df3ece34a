pragma circom 2.2.0;

bus Point() {
    signal x;
    signal y;
}

template Below(bound) {
    signal input in;
    assert(in < bound);
}

// Every shape of input, with an assertion, a constraint that inputs can break, and a log.
template Shapes() {
    signal input a;
    signal input square;
    signal input matrix[2][2];
    input Point() points[2];
    signal output out;

    a * a === square;
    Below(100)(points[0].x);
    if (a == 7) { log("a is", a); }
    signal corner <== matrix[0][1] * matrix[1][0];
    out <== corner * a + 2 * points[0].y + 3 * points[1].x;
}

component main = Shapes();
