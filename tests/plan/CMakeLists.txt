foreach(name dispatch profiles limits)
  wmsm_add_test(plan_${name} PUBLIC SOURCES ${name}.c)
endforeach()
wmsm_add_test(plan_chunks SOURCES chunks.c)
