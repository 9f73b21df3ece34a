include(${CMAKE_CURRENT_LIST_DIR}/wmsm-targets.cmake)
