/* The scalar field of BN254, and the base field of Grumpkin. */
#include "field/moduli.h"

#define FIELD field_bn254_r
#define FIELD_NAME "bn254-r"
#define FP_WORDS 4
#define FP_MODULUS BN254_R

#include "field/template/field.h"
