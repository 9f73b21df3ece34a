#include "groth16/matrix.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { HASH_BITS = 16, LEAST_CAPACITY = 256, DOT_TERMS = 32 };

void matrix_release(struct matrix *matrix) {
    free(matrix->starts);
    free(matrix->terms);
    free(matrix->coefficients);
    *matrix = (struct matrix){0};
}

uint64_t matrix_bytes(const struct matrix *matrix) {
    return ((uint64_t)matrix->row_count + 1) * sizeof *matrix->starts +
           (uint64_t)matrix->term_count * sizeof *matrix->terms +
           (uint64_t)matrix->coefficient_count * SCALAR_BYTES;
}

void matrix_row_value(const struct matrix *matrix, const struct field *field, uint32_t row,
                      const uint64_t *signals, uint64_t *value) {
    memset(value, 0, SCALAR_BYTES);
    for (uint32_t first = matrix->starts[row], count; first < matrix->starts[row + 1];
         first += count) {
        uint64_t coefficients[DOT_TERMS][SCALAR_WORDS], part[SCALAR_WORDS];
        uint32_t indices[DOT_TERMS];
        count = MIN(matrix->starts[row + 1] - first, DOT_TERMS);
        for (uint32_t i = 0; i < count; i++) {
            const struct matrix_term term = matrix->terms[first + i];
            indices[i] = term.signal;
            memcpy(coefficients[i], matrix->coefficients + (size_t)term.coefficient * SCALAR_WORDS,
                   SCALAR_BYTES);
        }
        field->dot(part, coefficients, signals, indices, count);
        field->add(value, value, part, 1);
    }
}

/* Frees the array if memory is out. */
static void *resized(void *array, uint32_t count, size_t item_bytes) {
    void *moved = count < SIZE_MAX / item_bytes ? realloc(array, MAX(count, 1) * item_bytes) : NULL;
    if (!moved) free(array);
    return moved;
}

static uint32_t larger(uint32_t capacity) {
    return (uint32_t)MIN((uint64_t)capacity + capacity / 2 + LEAST_CAPACITY, UINT32_MAX);
}

/* A slot remembers only the last coefficient of its hash. A collision thus costs a second entry in
 * the table, and no file can make the search slow. */
static bool find_coefficient(struct matrix_builder *builder, const void *value, uint32_t *index) {
    struct matrix *matrix = &builder->matrix;
    uint64_t words[SCALAR_WORDS];
    memcpy(words, value, sizeof words);
    if (!builder->recent) builder->recent = calloc(1 << HASH_BITS, sizeof *builder->recent);
    if (!builder->recent) return false;
    uint32_t *slot = &builder->recent[words[0] * 0x9e3779b97f4a7c15 >> (64 - HASH_BITS)];
    if (*slot == 0 || memcmp(matrix->coefficients + (size_t)(*slot - 1) * SCALAR_WORDS, words,
                             sizeof words) != 0) {
        if (matrix->coefficient_count == builder->coefficient_capacity) {
            builder->coefficient_capacity = larger(builder->coefficient_capacity);
            matrix->coefficients =
                resized(matrix->coefficients, builder->coefficient_capacity, SCALAR_BYTES);
            if (!matrix->coefficients) return false;
        }
        memcpy(matrix->coefficients + (size_t)matrix->coefficient_count * SCALAR_WORDS, words,
               sizeof words);
        *slot = ++matrix->coefficient_count;
    }
    *index = *slot - 1;
    return true;
}

wmsm_status matrix_add(struct matrix_builder *builder, uint32_t row, uint32_t signal,
                       const void *coefficient, wmsm_error *error) {
    struct matrix *matrix = &builder->matrix;
    if (matrix->term_count == builder->term_capacity) {
        builder->term_capacity = larger(builder->term_capacity);
        matrix->terms = resized(matrix->terms, builder->term_capacity, sizeof *matrix->terms);
        builder->rows = resized(builder->rows, builder->term_capacity, sizeof *builder->rows);
        if (!matrix->terms || !builder->rows) return fail_memory(error);
    }
    struct matrix_term term = {.signal = signal};
    if (!find_coefficient(builder, coefficient, &term.coefficient)) return fail_memory(error);
    builder->rows[matrix->term_count] = row;
    matrix->terms[matrix->term_count++] = term;
    return WMSM_OK;
}

/* A stable counting sort in place: each term's row becomes its place, and swaps then follow the
 * cycles. snarkjs writes terms in order, and those never move. */
static void sort_terms(struct matrix *matrix, uint32_t *places) {
    uint32_t *starts = matrix->starts;
    for (uint32_t i = 0; i < matrix->term_count; i++) starts[places[i]]++;
    for (uint32_t row = 0; row < matrix->row_count; row++) starts[row + 1] += starts[row];
    for (uint32_t i = matrix->term_count; i-- > 0;) places[i] = --starts[places[i]];
    for (uint32_t i = 0; i < matrix->term_count; i++) {
        while (places[i] != i) {
            const uint32_t place = places[i];
            const struct matrix_term displaced = matrix->terms[place];
            matrix->terms[place] = matrix->terms[i];
            matrix->terms[i] = displaced;
            places[i] = places[place];
            places[place] = place;
        }
    }
}

wmsm_status matrix_finish(struct matrix_builder *builder, uint32_t row_count, struct matrix *matrix,
                          wmsm_error *error) {
    struct matrix *built = &builder->matrix;
    built->row_count = row_count;
    built->starts = calloc((size_t)row_count + 1, sizeof *built->starts);
    built->terms = resized(built->terms, built->term_count, sizeof *built->terms);
    built->coefficients = resized(built->coefficients, built->coefficient_count, SCALAR_BYTES);
    if (!built->starts || !built->terms || !built->coefficients) return fail_memory(error);
    sort_terms(built, builder->rows);
    *matrix = *built;
    *built = (struct matrix){0};
    matrix_builder_release(builder);
    return WMSM_OK;
}

void matrix_builder_release(struct matrix_builder *builder) {
    matrix_release(&builder->matrix);
    free(builder->rows);
    free(builder->recent);
    *builder = (struct matrix_builder){0};
}
