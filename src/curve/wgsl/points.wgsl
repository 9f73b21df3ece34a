// What both curve shapes share. The files of each add `Point`, `Base` and their formulas.
//
// A function with a multiplication in it has one `return`, at its end. Chromium's compiler turns an
// early one into a variable that stays live to the end: the registers of one more point, whose
// spills doubled the time of a sum on G2.

struct Affine { x: Fe, y: Fe } // of magnitude 1

alias AffineVectors = array<FeVectors, 2>; // the same, as storage holds it best

// The top word of a base's first element when the base is the identity. No residue reaches it.
const IDENTITY_MARK = 0xffffffffu;

fn fe_one() -> Fe { return fe_of(FP_ONE, Fp()); }
fn fe_double(a: Fe) -> Fe { return fe_add(a, a); }
fn coefficient() -> Fe { return fe_of(COEFFICIENT_0, COEFFICIENT_1); }

fn base_is_identity(base: Base) -> bool { return base[0][0][FP_QUADS - 1].w == IDENTITY_MARK; }

fn identity_base() -> Base {
    var base = Base();
    base[0][0][FP_QUADS - 1].w = IDENTITY_MARK;
    return base;
}
