/* Every module that the library can assemble. */
#ifndef WMSM_TESTS_WGSL_MODULES_H
#define WMSM_TESTS_WGSL_MODULES_H

#include "msm/kernels/kernels.h"

/* `name` describes the module for a failure's message. */
typedef void (*module_check)(const struct shader *shader, const char *name, const char *wgsl,
                             void *user);

/* Of the values of G it takes 1, 2 and the largest: the others differ in one constant. */
void check_every_module(module_check check, void *user);

#endif
