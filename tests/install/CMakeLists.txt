# The rest of this folder is run by CI, through the script `run`.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT (WMSM_SANITIZE OR WMSM_BUILD_FUZZERS))
  wmsm_add_test_command(exports COMMAND sh -c [[LC_ALL=C "$0" -Dj --defined-only "$1" | diff "$2" -]]
    ${CMAKE_NM} $<TARGET_FILE:wmsm_shared> ${CMAKE_CURRENT_SOURCE_DIR}/exports.txt)
endif()
