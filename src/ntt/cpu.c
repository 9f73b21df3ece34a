/* Level d of a transform has 2^d blocks, and block b has the one twiddle T[b] = root^reverse(b),
 * with b reversed in log_count - 1 bits. Splitting the blocks from level 0 on takes natural order
 * to bit-reversed; joining them from the last level back is its transpose, and does the opposite.
 *
 * A pass takes several levels over one tile at a time, while the tile is in the cache. The tile's
 * twiddles are made on the spot, as T[(b << d) + j] = T[b << d] T[j], so no table grows with the
 * transform. That costs one product for each element, which the vectors of a batch share. */
#include "ntt/cpu.h"

#include <stdlib.h>
#include <string.h>

#include "base/first_failure.h"
#include "base/wipe.h"

enum {
    LOG_TILE = 10, /* 32 KiB */
    TILE = 1 << LOG_TILE,
    MOST_STRIDED_LEVELS = 7, /* so that each row of a tile has at least 256 bytes */
    LEAST_SHARERS = 4,       /* vectors in a task, which share its twiddles */
    LOG_SQUARE_SIDE = LOG_TILE / 2,
};

typedef struct {
    uint64_t words[SCALAR_WORDS];
} element;

/* The values may be a witness, so a task wipes the copies that it has made. */
struct tile_memory {
    element values[TILE], factors[TILE];
};

struct sweep;
/* Works on one tile of each of `count` vectors. */
typedef void (*tile_work)(const struct sweep *, size_t tile, element *vectors, size_t count,
                          struct tile_memory *);

/* One visit to every tile of every vector. */
struct sweep {
    const struct transform *transform;
    element *values;
    size_t batch;
    struct pool *pool;
    struct control *control;
    struct tile_memory *memory; /* for each worker */
    element *table;             /* T, or the first powers of `ratio` */
    unsigned log_tile;
    size_t sharers;
    tile_work work;

    unsigned first_level, levels; /* of a pass */
    field_element first, ratio;   /* of a scaling */
    bool reversed;                /* its values are in bit-reversed order */
};

static size_t tiles_of(const struct sweep *sweep) {
    return (size_t)1 << (sweep->transform->log_count - sweep->log_tile);
}

static void sweep_task(void *argument, size_t task, unsigned worker) {
    const struct sweep *sweep = argument;
    if (sweep->control && check_cancelled(sweep->control, NULL) != WMSM_OK) return;
    const size_t first = task / tiles_of(sweep) * sweep->sharers;
    sweep->work(sweep, task % tiles_of(sweep),
                sweep->values + (first << sweep->transform->log_count),
                MIN(sweep->sharers, sweep->batch - first), &sweep->memory[worker]);
}

static void sweep_run(struct sweep *sweep, tile_work work) {
    sweep->work = work;
    pool_run(sweep->pool, sweep_task, sweep,
             tiles_of(sweep) * (size_t)divide_up(sweep->batch, sweep->sharers));
}

/* Scaling: the value with index i is multiplied by first ratio^i. */

static void scale_tile(const struct sweep *sweep, size_t tile, element *vectors, size_t count,
                       struct tile_memory *memory) {
    const struct field *field = sweep->transform->field;
    const unsigned log_count = sweep->transform->log_count;
    const size_t size = (size_t)1 << sweep->log_tile;
    const bool is_constant = field_equal(sweep->ratio, field->constants()->one);
    if (!is_constant) {
        const uint32_t start = (uint32_t)(tile * size);
        const field_element power = field_power(
            field, sweep->ratio, sweep->reversed ? reverse_bits(start, log_count) : start);
        field->scale(memory->factors, sweep->table, &power, size);
    }
    for (size_t vector = 0; vector < count; vector++) {
        element *values = vectors + (vector << log_count) + tile * size;
        if (is_constant)
            field->scale(values, values, &sweep->first, size);
        else
            field->multiply(values, values, memory->factors, size);
    }
}

static void scale(struct sweep *sweep, field_element first, field_element ratio, bool reversed) {
    const struct field *field = sweep->transform->field;
    const field_element one = field->constants()->one;
    if (field_equal(first, one) && field_equal(ratio, one)) return;
    sweep->first = first;
    sweep->ratio = ratio;
    sweep->reversed = reversed;
    const field_element step = reversed ? field_power(field, ratio, tiles_of(sweep)) : ratio;
    powers_write(field, first, step, sweep->log_tile, reversed, sweep->table);
    sweep_run(sweep, scale_tile);
}

/* Butterflies */

/* Level d of the pass has its twiddles from index 2^d on. */
static void make_twiddles(const struct sweep *sweep, uint32_t block, element *twiddles) {
    const struct transform *transform = sweep->transform;
    field_element power =
        field_power(transform->field, transform->root,
                    reverse_bits(block << (sweep->levels - 1), transform->log_count - 1));
    for (size_t count = (size_t)1 << (sweep->levels - 1); count > 0; count /= 2) {
        if (block)
            transform->field->scale(twiddles + count, sweep->table, &power, count);
        else
            memcpy(twiddles + count, sweep->table, count * sizeof *twiddles);
        power = field_product(transform->field, power, power);
    }
}

static void run_levels(const struct sweep *sweep, element *values, const element *twiddles) {
    const struct transform *transform = sweep->transform;
    for (unsigned step = 0; step < sweep->levels; step++) {
        const unsigned level = transform->input_reversed ? sweep->levels - 1 - step : step;
        const size_t blocks = (size_t)1 << level, half = (size_t)1 << (sweep->log_tile - 1 - level);
        (transform->input_reversed ? transform->field->join : transform->field->split)(
            values, twiddles + blocks, blocks, half);
    }
}

static void copy_rows(element *to, size_t to_stride, const element *from, size_t from_stride,
                      size_t rows, size_t width) {
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, width * sizeof *to);
}

/* A tile is 2^levels rows of one block. Rows a power of two apart would evict each other from the
 * cache, so they are gathered first. */
static void pass_tile(const struct sweep *sweep, size_t tile, element *vectors, size_t count,
                      struct tile_memory *memory) {
    const unsigned log_count = sweep->transform->log_count;
    const size_t rows = (size_t)1 << sweep->levels;
    const size_t width = (size_t)1 << (sweep->log_tile - sweep->levels);
    const size_t stride = (size_t)1 << (log_count - sweep->first_level - sweep->levels);
    const size_t block = tile * width / stride, column = tile * width % stride;
    make_twiddles(sweep, (uint32_t)block, memory->factors);
    for (size_t vector = 0; vector < count; vector++) {
        element *values = vectors + (vector << log_count) + block * rows * stride + column;
        if (width == stride) {
            run_levels(sweep, values, memory->factors);
            continue;
        }
        copy_rows(memory->values, width, values, stride, rows, width);
        run_levels(sweep, memory->values, memory->factors);
        copy_rows(values, stride, memory->values, width, rows, width);
    }
    if (width != stride) wipe(memory->values, sizeof memory->values);
}

static void run_passes(struct sweep *sweep) {
    const struct transform *transform = sweep->transform;
    const struct field *field = transform->field;
    if (transform->log_count == 0) return;
    powers_write(field, field->constants()->one,
                 field_power(field, transform->root, tiles_of(sweep)), sweep->log_tile - 1, true,
                 sweep->table);

    /* The last levels lie within whole tiles; the others are shared out evenly. */
    const unsigned strided_levels = transform->log_count - sweep->log_tile;
    const unsigned strided = (unsigned)divide_up(strided_levels, MOST_STRIDED_LEVELS);
    for (unsigned step = 0; step <= strided; step++) {
        const unsigned pass = transform->input_reversed ? strided - step : step;
        const bool is_strided = pass < strided;
        sweep->first_level = is_strided ? strided_levels * pass / strided : strided_levels;
        sweep->levels = is_strided ? strided_levels * (pass + 1) / strided - sweep->first_level
                                   : sweep->log_tile;
        sweep_run(sweep, pass_tile);
        if (sweep->control) sweep->control->progress = PROGRESS_FULL / (strided + 2) * (step + 1);
    }
}

/* Bit reversal */

/* An index is (row, tile, column), and its reverse (reverse(column), reverse(tile), reverse(row)),
 * so a tile trades places with one other, and each is read and written in whole rows. */
static void reverse_tile(const struct sweep *sweep, size_t tile, element *vectors, size_t count,
                         struct tile_memory *memory) {
    const unsigned log_count = sweep->transform->log_count;
    const size_t mirror = reverse_bits((uint32_t)tile, log_count - sweep->log_tile);
    if (mirror < tile) return;
    const size_t size = (size_t)1 << sweep->log_tile;
    const size_t width = MIN(size, 1U << LOG_SQUARE_SIDE), stride = width * tiles_of(sweep);
    element *const copies[2] = {memory->values, memory->factors};
    for (size_t vector = 0; vector < count; vector++) {
        element *values = vectors + (vector << log_count);
        element *const tiles[2] = {values + tile * width, values + mirror * width};
        const unsigned sides = mirror == tile ? 1 : 2;
        for (unsigned side = 0; side < sides; side++)
            copy_rows(copies[side], width, tiles[side], stride, size / width, width);
        for (unsigned side = 0; side < sides; side++)
            for (uint32_t i = 0; i < size; i++)
                tiles[side][(i >> LOG_SQUARE_SIDE) * stride + (i & (width - 1))] =
                    copies[sides - 1 - side][reverse_bits(i, sweep->log_tile)];
    }
    for (unsigned side = 0; side < 2; side++) wipe(copies[side], size * sizeof(element));
}

wmsm_status transform_cpu(const struct transform *transform, void *values, size_t batch,
                          struct pool *pool, struct control *control, wmsm_error *error) {
    const unsigned log_tile = MIN(transform->log_count, LOG_TILE);
    const size_t memory_bytes = pool_size(pool) * sizeof(struct tile_memory);
    struct sweep sweep = {
        .transform = transform,
        .values = values,
        .batch = batch,
        .pool = pool,
        .control = control,
        .memory = malloc(memory_bytes),
        .table = malloc(sizeof(element) << log_tile),
        .log_tile = log_tile,
        .sharers = (size_t)LEAST_SHARERS << (LOG_TILE - log_tile),
    };
    const bool allocated = sweep.memory && sweep.table;
    if (allocated) {
        const field_element one = transform->field->constants()->one;
        const bool scales_input = !field_equal(transform->before, one);
        /* With fewer tiles than workers, sharing twiddles would leave some idle. */
        if (tiles_of(&sweep) * divide_up(batch, sweep.sharers) < pool_size(pool))
            sweep.sharers /= LEAST_SHARERS;
        if (scales_input)
            scale(&sweep, transform->factor, transform->before, transform->input_reversed);
        run_passes(&sweep);
        if (transform->input_reversed == transform->output_reversed)
            sweep_run(&sweep, reverse_tile);
        scale(&sweep, scales_input ? one : transform->factor, transform->after,
              transform->output_reversed);
    }
    free(sweep.memory);
    free(sweep.table);
    if (!allocated) return fail_memory(error);
    return control ? check_cancelled(control, error) : WMSM_OK;
}

wmsm_status ntt_cpu_extend(const struct field *field, unsigned log_count, field_element root,
                           field_element shift, void *values, size_t batch, struct pool *pool,
                           struct control *control, wmsm_error *error) {
    struct transform transforms[2];
    transforms_of_extension(field, log_count, root, shift, transforms);
    TRY(transform_cpu(&transforms[0], values, batch, pool, control, error));
    return transform_cpu(&transforms[1], values, batch, pool, control, error);
}
