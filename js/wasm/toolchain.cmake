# clang for wasm32-wasi. WASI_SDK_PATH names a wasi-sdk; otherwise the system's packages serve.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
find_program(CMAKE_C_COMPILER NAMES clang-19 clang NAMES_PER_DIR HINTS $ENV{WASI_SDK_PATH}/bin REQUIRED)
