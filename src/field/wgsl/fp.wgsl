// Fp, on top of the emitted limb arithmetic. shape.h explains limbs and magnitudes.
//
// fp_mul(a, b), fp_sqr(a) and fp_mul_add(a, b, c, d) = a b + c d give magnitude 1 while the factors'
// magnitudes multiply to at most 30, summed over both products. Sums add magnitudes.
// An element of magnitude 1 is zero only if it is "blank": all its limbs are zero.

fn fp_add(a: Fp, b: Fp) -> Fp { return fp_combine(a, b, 1); }
fn fp_sub(a: Fp, b: Fp) -> Fp { return fp_combine(a, b, -1); }

// a - b, with no carries if the columns of a product have room for limbs twice as large. The result
// may only be a factor, the first operand of a sum or a difference, or go to fp_is_zero. Limbs three
// times as large may meet a factor that is not loose: the products are smaller than those of two loose
// ones, and Karatsuba's differences still fit an i32.
fn fp_sub_loose(a: Fp, b: Fp) -> Fp {
    var difference = fp_sub_limbs(a, b);
    if !FP_LOOSE { difference = fp_sub(a, b); }
    return difference;
}

fn fp_add_loose(a: Fp, b: Fp) -> Fp { return fp_sub_loose(a, fp_negate_if(b, true)); }

// Lowers a magnitude above 1 by 1.
fn fp_shrink(a: Fp) -> Fp { return fp_combine(a, FP_MODULUS, -fp_sign(a)); }

// The residue in [0, p), from magnitude 1.
fn fp_canonical(a: Fp) -> Fp { return fp_combine(a, FP_MODULUS, i32(fp_sign(a) < 0)); }

fn fp_pack(a: Fp) -> FpWords { return fp_to_words(fp_canonical(a)); }

// For magnitudes up to 8. If a is k p, its lowest limb alone tells k, so almost every non-zero
// element leaves after one multiplication.
fn fp_is_zero(a: Fp) -> bool {
    let multiple = abs(i32((u32(a[0]) * FP_INVERSE) << (32 - FP_BITS)) >> (32 - FP_BITS));
    if multiple > 8 { return false; }
    var rest = a;
    if FP_LOOSE { rest = fp_add(a, Fp()); }
    for (var i = 0; i < multiple; i++) { rest = fp_shrink(rest); }
    return fp_is_blank(rest);
}
