/* The scalar field of BLS12-377, and the base field of Edwards-BLS12. */
#include "field/moduli.h"

#define FIELD field_bls12_377_r
#define FIELD_NAME "bls12-377-r"
#define FP_WORDS 4
#define FP_MODULUS BLS12_377_R

#include "field/template/field.h"
