/* The base field of Vesta, and the scalar field of Pallas. */
#include "field/moduli.h"

#define FIELD field_vesta_p
#define FIELD_NAME "vesta-p"
#define FP_WORDS 4
#define FP_MODULUS VESTA_P

#include "field/template/field.h"
