/* Public structs start with their size, so that they can grow. The library copies each into a
 * struct of its own size. */
#ifndef WMSM_API_SIZED_H
#define WMSM_API_SIZED_H

#include "base/error.h"

/* Fills `*whole` from the caller's struct. What an older struct lacks is zero, and so is all of a
 * NULL one; a newer struct is refused if it sets anything that we lack. */
wmsm_status sized_read(const char *type, void *whole, size_t whole_size, const void *given,
                       wmsm_error *error);

/* Fills as much as the caller's struct has, keeps its size, and zeroes what we lack. */
wmsm_status sized_write(const char *type, void *given, const void *whole, size_t whole_size,
                        wmsm_error *error);

/* Whether sized_write would succeed: to refuse an output before the work that fills it. */
wmsm_status sized_check(const char *type, const void *given, wmsm_error *error);

/* The conditional makes the compiler check that both pointers are to `type`. */
#define SIZED_AS(type, pointer) (1 ? (pointer) : (type *)0)
#define SIZED_READ(type, whole, given, error)                                                      \
    sized_read(#type, SIZED_AS(type, whole), sizeof(type), SIZED_AS(type, given), error)
#define SIZED_WRITE(type, given, whole, error)                                                     \
    sized_write(#type, SIZED_AS(type, given), SIZED_AS(type, whole), sizeof(type), error)

/* Returns from the caller if a pointer argument is NULL. */
#define REQUIRE(pointer, error)                                                                    \
    do {                                                                                           \
        if (!(pointer)) return fail(error, WMSM_ERROR_ARGUMENT, "%s is NULL", #pointer);           \
    } while (0)

#endif
