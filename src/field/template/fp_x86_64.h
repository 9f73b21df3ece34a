/* Template: the target's part of fp.h on x86-64. Compilers break carry chains, so those are
 * assembly. Products use mulx, adcx and adox where the processor has them, and plain C elsewhere.
 */
#include <cpuid.h>

/* clang-format off */

/* step(i, i + 1, x) for each word but the first. */
#if FP_WORDS == 2
#define LATER_WORDS(step, x) step(1, 2, x)
#elif FP_WORDS == 4
#define LATER_WORDS(step, x) step(1, 2, x) step(2, 3, x) step(3, 4, x)
#elif FP_WORDS == 6
#define LATER_WORDS(step, x) step(1, 2, x) step(2, 3, x) step(3, 4, x) step(4, 5, x) step(5, 6, x)
#endif
#define EACH_WORD(step, x) step(0, 1, x) LATER_WORDS(step, x)

/* The operands t0, t1 ... are the words of an array, in registers; `in` and `out` are pointers. */
#define REGISTER(i, next, array) , [t##next] "+&r"((array)[next])
#define REGISTER_BELOW(i, next, array) , [t##i] "+&r"((array)[i])
#define WORDS_OF(array) [t0] "+&r"((array)[0]) LATER_WORDS(REGISTER_BELOW, array)
#define WORDS_AND_TOP_OF(array) [t0] "+&r"((array)[0]) EACH_WORD(REGISTER, array)

#define FROM_IN(i, next, op) op " 8*" #i "(%[in]), %[t" #i "]\n\t"
#define FROM_OUT(i, next, op) op " 8*" #i "(%[out]), %[t" #i "]\n\t"
#define TO_OUT(i, next, op) op " %[t" #i "], 8*" #i "(%[out])\n\t"
#define CHAIN(first, later) FROM_IN(0, 1, first) LATER_WORDS(FROM_IN, later)

/* Stores t, corrects it by p, and takes the stored one back if the carry says that was wrong. */
#define CORRECT(first, later, take_back) \
    EACH_WORD(TO_OUT, "mov") CHAIN(first, later) EACH_WORD(FROM_OUT, take_back) \
    EACH_WORD(TO_OUT, "mov")

/* The low halves of the products ride on the overflow flag and the high halves on the carry. */
#define MULTIPLY(i, next, unused) \
    "mulx 8*" #i "(%[in]), %[low], %[high]\n\t" \
    "adox %[low], %[t" #i "]\n\t" \
    "adcx %[high], %[t" #next "]\n\t"
#define QUOTED(x) #x
#define TOP_REGISTER(words) "%[t" QUOTED(words) "]"

/* NOLINTBEGIN(readability-non-const-parameter): the assembly writes `t`. */

/* From below 2p to below p. */
static ALWAYS_INLINE void fp_reduce(fp *r, uint64_t *t) {
    __asm__(CORRECT("sub", "sbb", "cmovc")
            : WORDS_OF(t), "=m"(*r)
            : [out] "r"(r), [in] "r"(&fp_modulus), "m"(fp_modulus)
            : "cc");
}

static inline void fp_add(fp *r, const fp *a, const fp *b) {
    uint64_t t[FP_WORDS];
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) t[i] = a->words[i];
    __asm__(CHAIN("add", "adc") : WORDS_OF(t) : [in] "r"(b), "m"(*b) : "cc");
    fp_reduce(r, t);
}

static inline void fp_sub(fp *r, const fp *a, const fp *b) {
    uint64_t t[FP_WORDS];
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) t[i] = a->words[i];
    __asm__(CHAIN("sub", "sbb") : WORDS_OF(t) : [in] "r"(b), "m"(*b) : "cc");
    __asm__(CORRECT("add", "adc", "cmovnc")
            : WORDS_OF(t), "=m"(*r)
            : [out] "r"(r), [in] "r"(&fp_modulus), "m"(fp_modulus)
            : "cc");
}

static ALWAYS_INLINE void fp_mulx_row(uint64_t *t, const fp *a, uint64_t factor) {
    uint64_t low, high;
    __asm__("xor %k[low], %k[low]\n\t"
            EACH_WORD(MULTIPLY, )
            "mov $0, %k[low]\n\t"
            "adox %[low], " TOP_REGISTER(FP_WORDS)
            : WORDS_AND_TOP_OF(t), [low] "=&r"(low), [high] "=&r"(high)
            : [in] "r"(a), "m"(*a), "d"(factor)
            : "cc");
}

/* NOLINTEND(readability-non-const-parameter) */
/* clang-format on */

#include "field/template/fp_rows.h"

static bool fp_has_mulx;

static void fp_choose_instructions(void) {
    unsigned eax, ebx, ecx, edx;
    fp_has_mulx =
        __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && ebx & bit_BMI2 && ebx & bit_ADX;
}

static NEVER_INLINE void fp_mul(fp *r, const fp *a, const fp *b) {
    if (fp_has_mulx)
        fp_products(fp_mulx_row, r, a, b, NULL, NULL, false);
    else
        fp_plain_mul(r, a, b);
}

static inline void fp_sqr(fp *r, const fp *a) { fp_mul(r, a, a); }

static NEVER_INLINE void fp_dot(fp *r, const fp *a, const fp *b, const fp *c, const fp *d) {
    if (fp_has_mulx)
        fp_products(fp_mulx_row, r, a, b, c, d, true);
    else
        fp_plain_dot(r, a, b, c, d);
}
