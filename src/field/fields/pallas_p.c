/* The base field of Pallas, and the scalar field of Vesta. */
#include "field/moduli.h"

#define FIELD field_pallas_p
#define FIELD_NAME "pallas-p"
#define FP_WORDS 4
#define FP_MODULUS PALLAS_P

#include "field/template/field.h"
