/* Pallas: y^2 = x^3 + 5, with the generator (-1, 2). Its order is the p of Vesta. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_pallas
#define GROUP_ID WMSM_PALLAS
#define GROUP_NAME "pallas"
#define GROUP_PRIME_ORDER true
#define GROUP_SMALL_B 5
#define GROUP_BASE_FIELD field_pallas_p
#define GROUP_SCALAR_FIELD field_vesta_p
#define FP_WORDS 4
#define FP_MODULUS PALLAS_P

static const struct group_definition definition = {
    .order = "40000000000000000000000000000000224698fc0994a8dd8c46eb2100000001",
    .coefficient = {"5"},
    .generator_x = {"40000000000000000000000000000000224698fc094cf91b992d30ed00000000"},
    .generator_y = {"2"},
    .lattice = {"93cd3a2c8198e2690c7c095a00000001", "49e69d1640a899538cb1279300000000"},
};

#include "curve/template/group.h"
