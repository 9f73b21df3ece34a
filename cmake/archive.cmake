# wmsm_add_archive(name object_libraries...)
#
# A static library that shows only what a shared one would export. Hidden names still clash with a
# program's own when it links an archive. On ELF the objects are therefore joined into one, in which
# those names become local. Instrumented code cannot be.
function(wmsm_add_archive name)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND CMAKE_SIZEOF_VOID_P EQUAL 8
     AND NOT (WMSM_SANITIZE OR WMSM_BUILD_FUZZERS OR CMAKE_INTERPROCEDURAL_OPTIMIZATION
              OR CMAKE_C_FLAGS MATCHES "-fsanitize|-flto"))
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(OUTPUT ${joined}
      COMMAND ${CMAKE_LINKER} -r -o ${joined} ${objects}
      COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
      DEPENDS ${ARGN} ${objects}
      COMMENT "Hiding the internal names of ${name}" COMMAND_EXPAND_LISTS VERBATIM)
    set(objects ${joined})
  endif()
  add_library(${name} STATIC ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()
