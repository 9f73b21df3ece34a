/* The library's heap: counted, and failed on demand. */
#include "faults/double.h"

#include <stdatomic.h>

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t bytes);
void __real_free(void *block);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t bytes);
void __wrap_free(void *block);

static atomic_long blocks;
static _Thread_local bool in_seam;

long heap_blocks(void) { return blocks; }
void heap_enter_seam(void) { in_seam = true; }
void heap_leave_seam(void) { in_seam = false; }

void *heap_untracked(size_t bytes) {
    void *block = __real_calloc(1, bytes);
    if (!block) abort();
    return block;
}

void heap_free_untracked(void *block) { __real_free(block); }

static void *counted(void *block) {
    if (block && !in_seam) blocks++;
    return block;
}

void *__wrap_malloc(size_t bytes) {
    return double_strikes(FAULT_MALLOC) ? NULL : counted(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t size) {
    return double_strikes(FAULT_MALLOC) ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t bytes) {
    if (!block) return __wrap_malloc(bytes);
    return double_strikes(FAULT_MALLOC) ? NULL : __real_realloc(block, bytes);
}

void __wrap_free(void *block) {
    if (block && !in_seam) blocks--;
    __real_free(block);
}
