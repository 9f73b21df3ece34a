# Folders depend one way: each includes only itself, the public headers, and what its row names.
cmake_minimum_required(VERSION 3.21)

set(layers
  "include/wmsm"
  "src/base"
  "src/field   base"
  "src/curve   base field"
  "src/device  base"
  "src/gpu     base field device"
  "src/runtime base field device gpu"
  "src/formats base field curve"
  "src/msm     base field curve device gpu runtime"
  "src/ntt     base field device gpu runtime"
  "src/groth16 base field curve device gpu runtime formats msm ntt"
  "src/api     base field curve device gpu runtime formats msm ntt groth16"
  "js          base device"
  "cli"
  "mpi"
  "examples")

file(GLOB without_a_row RELATIVE ${ROOT}/src ${ROOT}/src/*)
list(REMOVE_ITEM without_a_row CMakeLists.txt)

foreach(row IN LISTS layers)
  separate_arguments(allowed UNIX_COMMAND "${row}")
  list(POP_FRONT allowed folder)
  string(REGEX REPLACE "^src/" "" own ${folder})
  list(REMOVE_ITEM without_a_row ${own})

  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.[ch])
  list(FILTER files EXCLUDE REGEX "^js/(node_modules|build)/")
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} includes REGEX "^ *# *include")
    foreach(line IN LISTS includes)
      string(REGEX MATCH "[\"<](\\.\\./)*(src/)?(([^/\">]*)[^\">]*)" ignored "${line}")
      set(path ${CMAKE_MATCH_3})
      set(first ${CMAKE_MATCH_4})
      if(EXISTS ${ROOT}/src/${path} AND NOT first STREQUAL own AND NOT first IN_LIST allowed
         AND NOT EXISTS ${ROOT}/${folder}/${path})
        message(SEND_ERROR "${file}: ${line}: ${folder} may not use src/${first}")
      elseif(line MATCHES "[\"</](webgpu|wgpu)\\.h" AND NOT own STREQUAL "device")
        message(SEND_ERROR "${file}: ${line}: only src/device talks to WebGPU")
      endif()
    endforeach()
  endforeach()
endforeach()

if(without_a_row)
  message(SEND_ERROR "src/${without_a_row} has no row in ${CMAKE_CURRENT_LIST_FILE}")
endif()
