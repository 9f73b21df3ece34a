// Inversion in Fp by the division steps of Bernstein and Yang ("safegcd"), in variable time.
//
// From f = p and g = a, each step halves g and keeps gcd(f, g), until g = 0 and f = +-1. FP_BITS
// steps depend on the lowest limbs alone, so they run there and gather into one matrix, which
// fp_mix then applies to whole elements: fp_mix(a, u, b, v) = (a u + b v) / 2^FP_BITS mod p.

// 2^FP_BITS (f, g) becomes (u f + v g, q f + r g); |u| + |v| and |q| + |r| are at most 2^FP_BITS.
struct Transition { u: i32, v: i32, q: i32, r: i32, delta: i32 }

fn division_steps(first_delta: i32, low_f: i32, low_g: i32) -> Transition {
    var delta = first_delta;
    var f = vec3u(u32(low_f), 1, 0); // with its row of the matrix; all of it wraps
    var g = vec3u(u32(low_g), 0, 1);
    for (var step = 0u; step < FP_BITS; step++) {
        let odd = (g.x & 1) == 1;
        let swap = odd & (delta > 0);
        let next = select(g + select(vec3u(), f, odd), g - f, swap);
        f = select(f, g, swap) << vec3u(0, 1, 1);
        g = next >> vec3u(1, 0, 0);
        delta = select(delta, -delta, swap) + 1;
    }
    return Transition(i32(f.y), i32(f.z), i32(g.y), i32(g.z), delta);
}

// For a non-zero element of magnitude 1; so is the result.
fn fp_invert(a: Fp) -> Fp {
    var f = FP_MODULUS;
    var g = a;
    var d = Fp(); // d a = f and e a = g mod p, as integers
    var e = FP_UNIT;
    var delta = 1;
    for (var batch = 0u; batch < GCD_BATCHES && !fp_is_blank(g); batch++) {
        let t = division_steps(delta, f[0], g[0]);
        let next_f = fp_mix_divisible(f, t.u, g, t.v);
        let next_d = fp_mix(d, t.u, e, t.v);
        g = fp_mix_divisible(f, t.q, g, t.r);
        e = fp_mix(d, t.q, e, t.r);
        f = next_f;
        d = next_d;
        delta = t.delta;
    }
    return fp_mul(fp_negate_if(d, f[0] < 0), FP_R_CUBED); // 1 / (v R) becomes R / v
}
