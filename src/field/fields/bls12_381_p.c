/* The base field of BLS12-381. */
#include "field/moduli.h"

#define FIELD field_bls12_381_p
#define FIELD_NAME "bls12-381-p"
#define FP_WORDS 6
#define FP_MODULUS BLS12_381_P

#include "field/template/field.h"
