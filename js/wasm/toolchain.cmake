# Zig's Clang, which brings its own libc for WebAssembly, and Binaryen. `make js-deps` puts both
# into .deps/js; a copy in PATH serves too.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)

set(tools ${CMAKE_CURRENT_LIST_DIR}/../../.deps/js/bin)
find_program(ZIG zig HINTS ${tools})
find_program(WASM_OPT wasm-opt HINTS ${tools})
if(NOT ZIG OR NOT WASM_OPT)
  message(FATAL_ERROR "wmsm.wasm needs zig and wasm-opt: run `make js-deps`, or see docs/install.md.")
endif()

# Zig's default features are more than Safari 15 has. It compiles its libc once for each set of
# these flags, so CMake's own probes get the same ones.
set(CMAKE_C_COMPILER ${ZIG} cc)
set(CMAKE_C_FLAGS_INIT
    "--target=wasm32-wasi -mcpu=mvp+bulk_memory+mutable_globals+nontrapping_fptoint+sign_ext -Os")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER_WORKS ON)
