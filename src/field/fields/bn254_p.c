/* The base field of BN254, and the scalar field of Grumpkin. */
#include "field/moduli.h"

#define FIELD field_bn254_p
#define FIELD_NAME "bn254-p"
#define FP_WORDS 4
#define FP_MODULUS BN254_P

#include "field/template/field.h"
