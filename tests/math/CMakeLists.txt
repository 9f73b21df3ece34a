add_library(wmsm_toy_groups STATIC host_points.c toy.c toy_edwards.c toy_g2.c toy_groups.c
  toy_odd.c)
target_link_libraries(wmsm_toy_groups PUBLIC wmsm_test_support wmsm_internal)

wmsm_add_test(groups SOURCES test_groups.c LIBRARIES wmsm_toy_groups)
wmsm_add_test(point_codec SOURCES test_point_codec.c)
wmsm_add_test(scalars SOURCES test_scalars.c)
wmsm_add_test(montgomery SOURCES test_montgomery.c LIBRARIES wmsm_toy_groups)
wmsm_add_test(known SOURCES test_known.c)

# Each target's arithmetic on each kind of modulus: both widths, both nonresidues, and Pallas, which
# has one spare bit. The test includes the group's file, to reach its static functions.
set(native_macro)
set(portable_macro WMSM_PORTABLE)
set(limbs29_macro WMSM_NO_MULTIPLY_128)
foreach(target native portable limbs29)
  foreach(group bn254_g2 bls12_381_g2 bls12_377_g2 pallas)
    set(name field_${target}_${group})
    wmsm_add_test(${name} SOURCES test_field.c)
    target_compile_definitions(test_${name} PRIVATE ${${target}_macro} GROUP_FILE="curve/groups/${group}.c")
  endforeach()
endforeach()

# The field objects. On the other targets, that of the largest 4-word modulus takes the archive's place.
wmsm_add_test(fields SOURCES test_fields.c)
foreach(target portable limbs29)
  wmsm_add_test(fields_${target} SOURCES test_fields.c ${PROJECT_SOURCE_DIR}/src/field/fields/bls12_381_r.c)
  target_compile_definitions(test_fields_${target} PRIVATE ${${target}_macro})
endforeach()
