/* A Vulkan driver: lavapipe, but it runs out of memory at the fifth large allocation. Lavapipe
 * itself never does, as it takes its memory from a sparse file. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

enum { LARGE_BYTES = 256 << 20, LARGE_ALLOCATIONS = 4, VK_ERROR_OUT_OF_DEVICE_MEMORY = -2 };

/* The start of VkMemoryAllocateInfo. */
struct allocation {
    int32_t type;
    const void *next;
    uint64_t bytes;
};

typedef void (*function)(void);
typedef function (*function_finder)(void *handle, const char *name);
typedef int32_t (*allocator)(void *device, const struct allocation *, const void *, void *memory);

static function_finder lavapipe_device_function;
static allocator lavapipe_allocate;

static int32_t allocate(void *device, const struct allocation *request, const void *callbacks,
                        void *memory) {
    static int large;
    if (request->bytes >= LARGE_BYTES && ++large > LARGE_ALLOCATIONS)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return lavapipe_allocate(device, request, callbacks, memory);
}

static function device_function(void *device, const char *name) {
    const function found = lavapipe_device_function(device, name);
    if (strcmp(name, "vkAllocateMemory") != 0) return found;
    lavapipe_allocate = (allocator)found;
    return (function)allocate;
}

/* The loader finds the driver's other entry points in lavapipe, to which this library is linked. */
__attribute__((visibility("default"))) function vk_icdGetInstanceProcAddr(void *, const char *);

function vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    function_finder lavapipe;
    *(void **)&lavapipe = dlsym(RTLD_NEXT, __func__);
    const function found = lavapipe(instance, name);
    if (strcmp(name, "vkGetDeviceProcAddr") != 0) return found;
    lavapipe_device_function = (function_finder)found;
    return (function)device_function;
}
