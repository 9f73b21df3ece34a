#include <wmsm/core.h>

const char *wmsm_version(void) { return WMSM_VERSION; }

const char *wmsm_status_name(wmsm_status status) {
    switch (status) {
    case WMSM_OK: return "ok";
    case WMSM_PENDING: return "pending";
    case WMSM_ERROR_ARGUMENT: return "argument";
    case WMSM_ERROR_POINT: return "point";
    case WMSM_ERROR_SCALAR: return "scalar";
    case WMSM_ERROR_LIMIT: return "limit";
    case WMSM_ERROR_MEMORY: return "memory";
    case WMSM_ERROR_NO_GPU: return "no-gpu";
    case WMSM_ERROR_DEVICE: return "device";
    case WMSM_ERROR_CANCELLED: return "cancelled";
    case WMSM_ERROR_PROFILE: return "profile";
    case WMSM_ERROR_FORMAT: return "format";
    case WMSM_ERROR_READ: return "read";
    case WMSM_ERROR_WITNESS: return "witness";
    case WMSM_ERROR_PROOF: return "proof";
    case WMSM_ERROR_RANDOM: return "random";
    }
    return "unknown";
}
