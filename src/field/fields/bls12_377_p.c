/* The base field of BLS12-377. */
#include "field/moduli.h"

#define FIELD field_bls12_377_p
#define FIELD_NAME "bls12-377-p"
#define FP_WORDS 6
#define FP_MODULUS BLS12_377_P

#include "field/template/field.h"
