// Inversion in Fp by the division steps of Bernstein and Yang ("safegcd"), in variable time.
//
// From f = p and g = a, each step halves g and keeps gcd(f, g), until g = 0 and f = +-1. FP_BITS
// steps depend on the lowest limbs alone, so they run there and gather into one matrix, which
// fp_mix then applies to whole elements: fp_mix(a, u, b, v) = (a u + b v) / 2^FP_BITS mod p.

// The low bits of f and of g, each followed by its row of the matrix; all of it wraps. After k steps
// a row gives 2^k times its number from the first f and g, and its sizes add up to at most 2^k.
struct Steps { f: vec3i, g: vec3i, delta: i32 }

fn division_step(s: Steps) -> Steps {
    let odd = s.g.x & 1;
    let swap = (odd == 1) & (s.delta > 0);
    let g = vec3u(s.g) + vec3u(s.f) * u32(select(odd, -1, swap));
    let f = vec3u(select(s.f, s.g, swap));
    return Steps(vec3i(f << vec3u(0, 1, 1)), vec3i(g >> vec3u(1, 0, 0)), select(s.delta, -s.delta, swap) + 1);
}

fn division_steps(delta: i32, low_f: i32, low_g: i32) -> Steps {
    var s = Steps(vec3i(low_f, 1, 0), vec3i(low_g, 0, 1), delta);
    // Unrolled by four, since the overhead of a loop iteration is half a step.
    for (var i = 0u; i < FP_BITS / 4; i++) { s = division_step(division_step(division_step(division_step(s)))); }
    for (var i = FP_BITS / 4 * 4; i < FP_BITS; i++) { s = division_step(s); }
    return s;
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
        let next_f = fp_mix_divisible(f, t.f.y, g, t.f.z);
        let next_d = fp_mix(d, t.f.y, e, t.f.z);
        g = fp_mix_divisible(f, t.g.y, g, t.g.z);
        e = fp_mix(d, t.g.y, e, t.g.z);
        f = next_f;
        d = next_d;
        delta = t.delta;
    }
    return fp_mul(fp_negate_if(d, f[0] < 0), FP_R_CUBED); // 1 / (v R) becomes R / v
}
