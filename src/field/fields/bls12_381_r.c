/* The scalar field of BLS12-381. */
#include "field/moduli.h"

#define FIELD field_bls12_381_r
#define FIELD_NAME "bls12-381-r"
#define FP_WORDS 4
#define FP_MODULUS BLS12_381_R

#include "field/template/field.h"
