/* Sums, signs and changes of shape, unrolled: loops over limbs are ten times slower under naga. */
#include "base/integer.h"
#include "field/emitter/emit.h"

/* Prints `pattern` for limbs first .. end - 1, with each # replaced by the limb's index. */
static void each_limb(struct text *out, unsigned first, unsigned end, const char *pattern,
                      const char *separator) {
    for (unsigned i = first; i < end; i++) {
        for (const char *c = pattern; *c; c++) {
            if (*c == '#')
                text_print(out, "%u", i);
            else
                text_print(out, "%c", *c);
        }
        if (i + 1 < end) text_print(out, "%s", separator);
    }
}

static void limbwise(struct text *out, const struct limbs *limbs, const char *head,
                     const char *pattern, const char *separator) {
    text_print(out, "\nfn %s", head);
    each_limb(out, 0, limbs->count, pattern, separator);
    text_print(out, ");\n}\n");
}

static void emit_combine(struct text *out, const struct limbs *limbs) {
    const unsigned top = limbs->count - 1;
    text_print(out, "\n// a + k * b for k of -1, 0 or 1.\n"
                    "fn fp_combine(a: Fp, b: Fp, k: i32) -> Fp {\n    var t = 0i;\n");
    each_limb(out, 0, top,
              "    t = a[#] + k * b[#] + FP_HALF + (t >> FP_BITS); "
              "let r# = (t & FP_MASK) - FP_HALF;\n",
              "");
    text_print(out, "    return Fp(");
    each_limb(out, 0, top, "r#, ", "");
    text_print(out, "a[%u] + k * b[%u] + (t >> FP_BITS));\n}\n", top, top);
}

/* The sign is that of the highest non-zero limb, since the lower ones cannot outweigh it. */
static void emit_sign(struct text *out, const struct limbs *limbs) {
    text_print(out, "\nfn fp_sign(a: Fp) -> i32 {\n    var top = a[0];\n");
    each_limb(out, 1, limbs->count, "    top = select(a[#], top, a[#] == 0);\n", "");
    text_print(out, "    return clamp(top, -1, 1);\n}\n");
}

/* Prints " | (value << shift)", shifting right if `shift` is negative. */
static void or_shifted(struct text *out, const char *value, unsigned index, int shift) {
    text_print(out, " | (%s%u %s %d)", value, index, shift < 0 ? ">>" : "<<",
               shift < 0 ? -shift : shift);
}

/* Each limb's bits go to the top of a word. Read as signed, a limb with its top bit set is short by
 * the radix, which the next one makes up: no carry runs along the limbs. */
static void emit_from_words(struct text *out, const struct limbs *limbs, unsigned words) {
    const unsigned top = limbs->count - 1;
    text_print(out, "\nfn fp_from_words(words: FpWords) -> Fp {\n");
    for (unsigned w = 0; w < words; w++)
        text_print(out, "    let w%u = words[%u][%u];\n", w, w / 4, w % 4);
    for (unsigned i = 0; i <= top; i++) {
        const int low = (int)(i * limbs->bits) - (i < top ? 32 - (int)limbs->bits : 0);
        text_print(out, "    let bits%u = 0u", i);
        for (unsigned w = i * limbs->bits / 32; w < words && (int)(32 * w) < low + 32; w++)
            or_shifted(out, "w", w, (int)(32 * w) - low);
        text_print(out, ";\n");
    }
    text_print(out, "    return Fp(i32(bits0) >> %u", 32 - limbs->bits);
    for (unsigned i = 1; i <= top; i++)
        text_print(out, ",\n        (i32(bits%u) >> %u) + i32(bits%u >> 31)", i,
                   i < top ? 32 - limbs->bits : 0, i - 1);
    text_print(out, ");\n}\n");
}

static void emit_to_words(struct text *out, const struct limbs *limbs, unsigned words) {
    text_print(out, "\n// For 0 <= a < p.\nfn fp_to_words(a: Fp) -> FpWords {\n    var t = 0i;\n");
    each_limb(out, 0, limbs->count,
              "    t = a[#] + (t >> FP_BITS); let limb# = u32(t & FP_MASK);\n", "");
    text_print(out, "    return FpWords(");
    for (unsigned w = 0; w < words; w++) {
        text_print(out, "\n        %s0u", w % 4 ? "" : "vec4u(");
        for (unsigned i = 32 * w / limbs->bits; i < limbs->count && i * limbs->bits < 32 * w + 32;
             i++)
            or_shifted(out, "limb", i, (int)(i * limbs->bits) - (int)(32 * w));
        text_print(out, "%s", w % 4 == 3 ? ")," : ",");
    }
    text_print(out, ");\n}\n");
}

/* Drivers move an array of scalars one at a time, and that starves a kernel that keeps elements in
 * storage. */
static void emit_vectors(struct text *out, const struct limbs *limbs) {
    const unsigned vectors = (unsigned)divide_up(limbs->count, 4);
    text_print(out,
               "\nalias FpVectors = array<vec4i, %u>;\n"
               "\nfn fp_vectors(a: Fp) -> FpVectors {\n    return FpVectors(",
               vectors);
    for (unsigned first = 0; first < limbs->count; first += 4) {
        const unsigned end = MIN(first + 4, limbs->count);
        text_print(out, "vec4i(");
        each_limb(out, first, end, "a[#], ", "");
        each_limb(out, end, first + 4, "0, ", "");
        text_print(out, "), ");
    }
    text_print(out, ");\n}\n\nfn fp_of_vectors(v: FpVectors) -> Fp {\n    return Fp(");
    for (unsigned i = 0; i < limbs->count; i++) text_print(out, "v[%u][%u], ", i / 4, i % 4);
    text_print(out, ");\n}\n");
}

void emit_linear(struct text *out, const struct limbs *limbs) {
    const unsigned words = limbs->field->element_bytes / 4;
    text_print(out,
               "\nalias Fp = array<i32, %u>;\n"
               "alias FpWords = array<vec4u, %u>; // an unsigned integer, little-endian\n"
               "alias FpQuad = array<vec4i, %u>;  // four elements, limb by limb\n",
               limbs->count, words / 4, limbs->count);
    emit_combine(out, limbs);
    emit_sign(out, limbs);
    limbwise(out, limbs, "fp_sub_limbs(a: Fp, b: Fp) -> Fp {\n    return Fp(", "a[#] - b[#]", ", ");
    limbwise(out, limbs, "fp_is_blank(a: Fp) -> bool {\n    return 0 == (", "a[#]", " | ");
    limbwise(out, limbs, "fp_negate_if(a: Fp, negate: bool) -> Fp {\n    return Fp(",
             "select(a[#], -a[#], negate)", ", ");
    limbwise(out, limbs, "fp_quad(a: Fp, b: Fp, c: Fp, d: Fp) -> FpQuad {\n    return FpQuad(",
             "vec4i(a[#], b[#], c[#], d[#])", ", ");
    limbwise(out, limbs, "fp_of_quad(quad: FpQuad, which: u32) -> Fp {\n    return Fp(",
             "quad[#][which]", ", ");
    emit_vectors(out, limbs);
    emit_from_words(out, limbs, words);
    emit_to_words(out, limbs, words);
}

/* The top two limbs tell the multiple q of p that is nearest to k a. Limbs of up to 24 bits leave
 * room in an i32 for |k| + |q| < 255 of them. */
void emit_times(struct text *out, const struct limbs *limbs) {
    const unsigned top = limbs->count - 1;
    const char *integer = limbs->layout == WMSM_FIELD_WIDE ? "i64" : "i32";
    text_print(out,
               "\nfn fp_times(a: Fp, k: i32) -> Fp {\n"
               "    const RADIX = f32(FP_MASK + 1);\n"
               "    const OVER_P = 1 / (f32(FP_MODULUS[%u]) * RADIX + f32(FP_MODULUS[%u]));\n"
               "    let q = i32(round((f32(a[%u]) * RADIX + f32(a[%u])) * f32(k) * OVER_P));\n"
               "    var t = %s(0);\n",
               top, top - 1, top, top - 1, integer);
    for (unsigned i = 0; i <= top; i++) {
        text_print(out, "    t = %s(k) * %s(a[%u]) + %s(q) * %d + (t >> FP_BITS)", integer, integer,
                   i, integer, -limbs->modulus[i]);
        if (i < top)
            text_print(out, " + %s(FP_HALF); let r%u = (i32(t) & FP_MASK) - FP_HALF", integer, i);
        text_print(out, ";\n");
    }
    text_print(out, "    return Fp(");
    each_limb(out, 0, top, "r#, ", "");
    text_print(out, "i32(t));\n}\n");
}
