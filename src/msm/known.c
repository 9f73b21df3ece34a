/* The logarithm of point i is the sum of three random 62-bit parts, chosen by bits 0 to 4 of i, by
 * bits 5 to 9, and by the rest. So a row of 1024 points is one table plus one point: an addition
 * each, wherever the row lies. Unlike an arithmetic progression, sums of them rarely coincide. */
#include "msm/known.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { SIDE = 32, ROW = SIDE * SIDE, FEW_POINTS = 2 * SIDE, SCALAR_BLOCK = 128 };
enum part { LOW, MIDDLE, HIGH };

/* The output function of SplitMix64. */
static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

/* Never 0, so no point or partial sum is the identity. */
static uint64_t part_value(uint64_t seed, enum part part, uint64_t choice) {
    return MAX(mix(mix(seed) + (3 * choice + part + 1) * 0x9E3779B97F4A7C15) >> 2, 1);
}

static uint64_t logarithm(uint64_t seed, uint64_t i) {
    return part_value(seed, LOW, i % SIDE) + part_value(seed, MIDDLE, i / SIDE % SIDE) +
           part_value(seed, HIGH, i / ROW);
}

static void multiply_generator(const struct group *group, const natural *k, group_point *multiple) {
    const struct group_constants *constants = group->constants();
    const unsigned n = group->element_bytes / 8, degree = group->degree;
    uint64_t generator[MAX_POINT_WORDS];
    for (unsigned i = 0; i < degree; i++) {
        natural_to_words(generator + i * n, n, &constants->generator_x[i]);
        natural_to_words(generator + (degree + i) * n, n, &constants->generator_y[i]);
    }
    const struct field *field = group->base_field;
    field->scale(generator, generator, &field->constants()->r_squared, 2 * degree);
    group_multiply(group, multiple, generator, k);
}

static void point_of(const struct group *group, uint64_t k, void *host_point) {
    const natural multiplier = natural_of(k);
    group_point multiple;
    multiply_generator(group, &multiplier, &multiple);
    group->to_host_point(&multiple, host_point);
}

/* Each array has room for a row. */
struct known_rows {
    const struct group *group;
    struct pair *pairs;
    uint8_t *table, *points; /* host points */
    uint8_t *cells, *scratch;
};

/* sums[i] = points[i] + k G. */
static void shift_points(const struct known_rows *rows, const uint8_t *points, size_t count,
                         uint64_t k, uint8_t *sums) {
    const struct group *group = rows->group;
    uint64_t shift[MAX_POINT_WORDS];
    point_of(group, k, shift);
    for (size_t i = 0; i < count; i++)
        rows->pairs[i] = (struct pair){.a.point = points + i * group_host_point_bytes(group),
                                       .b.point = shift,
                                       .sum = rows->cells + i * group->cell_bytes};
    group->add_pairs(rows->pairs, count, rows->scratch);
    group->cells_to_host_points(rows->cells, count, sums);
}

wmsm_status known_points(const struct group *group, uint64_t seed, uint64_t first, size_t count,
                         const struct point_layout *layout, uint8_t *bytes, wmsm_error *error) {
    if (count <= FEW_POINTS) {
        for (size_t i = 0; i < count; i++) {
            uint64_t point[MAX_POINT_WORDS];
            point_of(group, logarithm(seed, first + i), point);
            points_encode(group, layout, point, 1, bytes + i * layout->stride);
        }
        return WMSM_OK;
    }
    const size_t point_bytes = group_host_point_bytes(group), cell_bytes = group->cell_bytes;
    struct known_rows rows = {.group = group};
    rows.pairs =
        malloc(ROW * (sizeof(struct pair) + 2 * point_bytes + (1 + SCRATCH_CELLS) * cell_bytes));
    if (!rows.pairs) return fail_memory(error);
    rows.table = (uint8_t *)(rows.pairs + ROW);
    rows.points = rows.table + ROW * point_bytes;
    rows.cells = rows.points + ROW * point_bytes;
    rows.scratch = rows.cells + ROW * cell_bytes;

    for (size_t i = 0; i < SIDE; i++)
        point_of(group, part_value(seed, LOW, i), rows.points + i * point_bytes);
    for (size_t i = 0; i < SIDE; i++)
        shift_points(&rows, rows.points, SIDE, part_value(seed, MIDDLE, i),
                     rows.table + i * SIDE * point_bytes);
    for (size_t done = 0, size; done < count; done += size) {
        const size_t column = (size_t)((first + done) % ROW);
        size = MIN(count - done, ROW - column);
        shift_points(&rows, rows.table + column * point_bytes, size,
                     part_value(seed, HIGH, (first + done) / ROW), rows.points);
        points_encode(group, layout, rows.points, size, bytes + done * layout->stride);
    }
    free(rows.pairs);
    return WMSM_OK;
}

wmsm_status known_sum(const struct msm_batch *batch, uint64_t seed, group_point *sum,
                      wmsm_error *error) {
    const struct msm_terms *terms = &batch->msms[0];
    uint64_t total[SCALAR_WORDS + 2] = {0}; /* never reduced: 64 + 256 bits, and 64 for the count */
    for (uint64_t done = 0; done < terms->count; done += SCALAR_BLOCK) {
        uint64_t scalars[SCALAR_BLOCK][SCALAR_WORDS];
        const size_t size = (size_t)MIN(terms->count - done, SCALAR_BLOCK);
        TRY(scalars_read(batch, 0, done, size, scalars, error));
        for (size_t i = 0; i < size; i++) {
            const uint64_t k = logarithm(seed, terms->first_base + done + i);
            const uint64_t carry[2] = {words_add_multiple(total, scalars[i], k, SCALAR_WORDS)};
            words_add(total + SCALAR_WORDS, total + SCALAR_WORDS, carry, 2);
        }
    }
    const natural k = natural_from_words(total, COUNT_OF(total));
    multiply_generator(batch->group, &k, sum);
    return WMSM_OK;
}
