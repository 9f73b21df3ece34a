// The public header from C++: it compiles, WMSM_INIT works, and its names have C linkage.
#include <wmsm/wmsm.h>

#include <cstdio>
#include <string>

int main() {
    auto info = WMSM_INIT(wmsm_curve_info);
    if (wmsm_curve_describe(WMSM_PALLAS, &info, nullptr) != WMSM_OK) return 1;
    if (std::string(info.name) != "pallas") return 1;
    std::printf("verified: wmsm %s from C++\n", wmsm_version());
}
