/* The module's allocator: first fit over a list of free blocks in address order.
 *
 * Large bases use nearly all of the 4 GiB that a module can address. The allocator of Zig's libc
 * overflows there: it hands out blocks that wrap around to address 0, and it aborts on a request
 * of 2 GiB. The library holds few blocks at a time, so a plain list is fast enough. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { PAGE_BYTES = 1 << 16, MOST_PAGES = (1 << 16) - 1 /* so that no block ends at 2^32 */ };

/* The header of a block, and the unit in which blocks are measured and aligned. */
struct heap_block {
    _Alignas(16) size_t units; /* the header included */
    struct heap_block *next_free;
};

enum { PAGE_UNITS = PAGE_BYTES / sizeof(struct heap_block) };

static struct heap_block *first_free;

/* Adds a block to the list, and joins it with free neighbours. */
static void release(struct heap_block *block) {
    struct heap_block *before = NULL, *after = first_free;
    while (after && after < block) before = after, after = after->next_free;

    block->next_free = after;
    if (block + block->units == after) {
        block->units += after->units;
        block->next_free = after->next_free;
    }
    if (!before) {
        first_free = block;
    } else if (before + before->units == block) {
        before->units += block->units;
        before->next_free = block->next_free;
    } else {
        before->next_free = block;
    }
}

/* Grows the memory until its last free block has `units`. */
static bool grow(size_t units) {
    const size_t pages = __builtin_wasm_memory_size(0);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the end of memory is known only as a number
    struct heap_block *end = (struct heap_block *)(pages * PAGE_BYTES), *last = first_free;
    while (last && last->next_free) last = last->next_free;
    if (last && last + last->units == end) units -= last->units;

    const size_t more = (units + PAGE_UNITS - 1) / PAGE_UNITS;
    if (more > MOST_PAGES - pages || __builtin_wasm_memory_grow(0, more) == SIZE_MAX) return false;
    end->units = more * PAGE_UNITS;
    release(end);
    return true;
}

static struct heap_block *take(size_t units) {
    for (struct heap_block **link = &first_free; *link; link = &(*link)->next_free) {
        struct heap_block *block = *link;
        if (block->units < units) continue;
        *link = block->next_free;
        if (block->units > units) {
            block[units] = (struct heap_block){block->units - units, block->next_free};
            *link = block + units;
        }
        block->units = units;
        return block;
    }
    return NULL;
}

void *malloc(size_t bytes) {
    const size_t units =
        1 + bytes / sizeof(struct heap_block) + (bytes % sizeof(struct heap_block) != 0);
    struct heap_block *block = take(units);
    if (!block && grow(units)) block = take(units);
    return block ? block + 1 : NULL;
}

void free(void *memory) {
    if (memory) release((struct heap_block *)memory - 1);
}

void *calloc(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) return NULL;
    void *memory = malloc(bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void *realloc(void *memory, size_t bytes) {
    if (!memory) return malloc(bytes);
    const size_t held = (((struct heap_block *)memory)[-1].units - 1) * sizeof(struct heap_block);
    if (bytes <= held) return memory;
    void *moved = malloc(bytes);
    if (!moved) return NULL;
    memcpy(moved, memory, held);
    free(memory);
    return moved;
}
