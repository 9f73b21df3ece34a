/* The roots of unity that other libraries use. */
#ifndef WMSM_NTT_ROOTS_H
#define WMSM_NTT_ROOTS_H

#include <wmsm/ntt.h>

#include "field/field.h"

/* The primitive root of order 2^log_count, in Montgomery form; false if the library has no such
 * field. The convention is a known one, and the field has such a root. */
bool conventional_root(const struct field *field, wmsm_ntt_convention convention,
                       unsigned log_count, field_element *root);

bool root_is_primitive(const struct field *field, field_element root, unsigned log_count);

#endif
