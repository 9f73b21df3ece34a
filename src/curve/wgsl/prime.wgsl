// Coordinates in Fp. quadratic.wgsl has the same names for Fp2; the magnitudes are those of fp.wgsl.

alias Fe = Fp;
alias FeWords = array<FpWords, 1>;
alias FeQuad = FpQuad;
alias FeVectors = FpVectors;

fn fe_of(c0: Fp, c1: Fp) -> Fe { return c0; }
fn fe_c0(a: Fe) -> Fp { return a; }
fn fe_c1(a: Fe) -> Fp { return Fp(); }

fn fe_add(a: Fe, b: Fe) -> Fe { return fp_add(a, b); }
fn fe_sub(a: Fe, b: Fe) -> Fe { return fp_sub(a, b); }
fn fe_negate_if(a: Fe, negate: bool) -> Fe { return fp_negate_if(a, negate); }
fn fe_shrink(a: Fe) -> Fe { return fp_shrink(a); }
fn fe_is_blank(a: Fe) -> bool { return fp_is_blank(a); }
fn fe_is_zero(a: Fe) -> bool { return fp_is_zero(a); }
fn fe_mul(a: Fe, b: Fe) -> Fe { return fp_mul(a, b); }
fn fe_invert(a: Fe) -> Fe { return fp_invert(a); }

fn fe_pack(a: Fe) -> FeWords { return FeWords(fp_pack(a)); }
fn fe_unpack(words: FeWords) -> Fe { return fp_from_words(words[0]); }
fn fe_vectors(a: Fe) -> FeVectors { return fp_vectors(a); }
fn fe_of_vectors(vectors: FeVectors) -> Fe { return fp_of_vectors(vectors); }
fn fe_quad(a: Fe, b: Fe, c: Fe, d: Fe) -> FeQuad { return fp_quad(a, b, c, d); }
fn fe_of_quad(quad: FeQuad, which: u32) -> Fe { return fp_of_quad(quad, which); }
