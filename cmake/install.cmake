# The installed tree, which is also the CPack archive. Every path in it is relative, and the
# libraries that the system lacks travel in lib/wmsm, so it outlives the checkout and can be moved.

include(CMakePackageConfigHelpers)

set(bundle_dir ${CMAKE_INSTALL_LIBDIR}/wmsm)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/wmsm)
set(origin $ORIGIN)
if(APPLE)
  set(origin @loader_path)
endif()

# Libraries, headers and programs

install(TARGETS wmsm_shared wmsm_static EXPORT wmsm INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set_target_properties(wmsm_shared PROPERTIES INSTALL_RPATH ${origin}/wmsm)
install(DIRECTORY include/wmsm TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program wmsm_cli wmsm_mpi)
  if(TARGET ${program})
    install(TARGETS ${program})
    set_target_properties(${program} PROPERTIES
      INSTALL_RPATH "${origin}/${bin_to_lib};${origin}/${bin_to_lib}/wmsm")
  endif()
endforeach()
if(TARGET wmsm_cli)
  install(FILES cli/wmsm.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# In a folder of its own, laid out as rapidsnark's, so that it takes the place of no other.
set(rapidsnark_dir ${bundle_dir}/rapidsnark)
if(TARGET rapidsnark_shared)
  install(TARGETS rapidsnark_shared rapidsnark_static DESTINATION ${rapidsnark_dir}/lib)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/bindings/rapidsnark/placeholders/
          DESTINATION ${rapidsnark_dir}/lib)
  install(DIRECTORY bindings/rapidsnark/include DESTINATION ${rapidsnark_dir})
  set_target_properties(rapidsnark_shared PROPERTIES
    INSTALL_RPATH "${origin}/../..;${origin}/../../..")
endif()
if(TARGET rapidsnark_prover)
  install(TARGETS rapidsnark_prover DESTINATION ${rapidsnark_dir}/bin)
  set_target_properties(rapidsnark_prover PROPERTIES INSTALL_RPATH ${origin}/../..)
endif()

install(DIRECTORY bindings/go DESTINATION ${CMAKE_INSTALL_DATADIR}/wmsm
        REGEX "_test\\.go$|/(check|testenv)$" EXCLUDE)

# What they need at run time

set(system_library "^/(usr/)?lib(64)?/")

# wmsm.pc names wgpu-native, which in turn opens the Vulkan loader, looking first beside itself.
set(named_elsewhere "")
if(WMSM_HAS_WEBGPU)
  cmake_path(GET WGPU_LIBRARY PARENT_PATH wgpu_dir)
  file(GLOB named_elsewhere ${WGPU_LIBRARY} ${wgpu_dir}/libvulkan.so.1)
  list(FILTER named_elsewhere EXCLUDE REGEX ${system_library})
  list(FILTER named_elsewhere INCLUDE REGEX "\\${CMAKE_SHARED_LIBRARY_SUFFIX}")
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  set(programs "")
  if(TARGET wmsm_cli)
    set(programs [["$<TARGET_FILE:wmsm_cli>"]])
  endif()
  set(shared_libraries [["$<TARGET_FILE:wmsm_shared>"]])
  if(TARGET rapidsnark_shared)
    string(APPEND shared_libraries [[ "$<TARGET_FILE:rapidsnark_shared>"]])
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/bundle.cmake.in)
  file(READ cmake/bundle.cmake.in bundle)
  string(CONFIGURE "${bundle}" bundle @ONLY)
  install(CODE "${bundle}")
endif()

# pkg-config and find_package

set(pc_private "-pthread -lm")
target_link_libraries(wmsm_static INTERFACE $<INSTALL_INTERFACE:-pthread>)
if(WGPU_LIBRARY IN_LIST named_elsewhere)
  cmake_path(GET WGPU_LIBRARY FILENAME wgpu_file)
  target_link_libraries(wmsm_static INTERFACE
    $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${bundle_dir}/${wgpu_file}>)
  string(PREPEND pc_private "-L\${libdir}/wmsm -Wl,-rpath,\${libdir}/wmsm -lwgpu_native ")
elseif(WMSM_HAS_WEBGPU)
  target_link_libraries(wmsm_static INTERFACE $<INSTALL_INTERFACE:${WGPU_LIBRARY}>)
  string(PREPEND pc_private "${WGPU_LIBRARY} ")
endif()
if(NOT WIN32 AND NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  set(pc_rpath " -Wl,-rpath,\${libdir}") # the dynamic linker would not look there
endif()
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/wmsm.pc.in wmsm.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/wmsm.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(EXPORT wmsm NAMESPACE wmsm:: FILE wmsm-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(wmsm-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/wmsm-config.cmake ${PROJECT_BINARY_DIR}/wmsm-config-version.cmake
        DESTINATION ${package_dir})

# The archive

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  string(TOLOWER wmsm-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
         CPACK_PACKAGE_FILE_NAME)
  include(CPack)
endif()
