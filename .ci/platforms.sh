# shellcheck shell=bash disable=SC2154 # $out and $jobs are set by .ci/run
# The steps of .ci/run that build for other systems.

# There is no wgpu-native to link for another system, but the code that calls it must compile.
check_seam_with() {
    mkdir -p "$out/webgpu"
    cp .deps/include/{webgpu,wgpu}.h "$out/webgpu"
    "$1" -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -Wextra -Werror -fsyntax-only \
        -Iinclude -Isrc -isystem "$out/webgpu" src/device/wgpu_*.c
}

# Usage: private_apt FOLDER APT_ARGUMENT...
# With lists of its own in FOLDER, where it also downloads, to leave the machine's packages alone.
private_apt() {
    mkdir -p "$1/lists/partial"
    (cd "$1" && retry apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::State::Lists="$1/lists" \
        -o Dir::Cache="$1" "${@:2}")
}

# The oracle is twenty times slower under qemu, so this is a part of the CPU tests.
step_aarch64() {
    local root=$out/aarch64-root arm=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
    private_apt "$root" "${arm[@]}" update
    private_apt "$root" "${arm[@]}" download libcmocka{0,-dev} libgmp{10,-dev} libjansson{4,-dev}
    for package in "$root"/*.deb; do dpkg --extract "$package" "$root"; done

    configure aarch64 --toolchain cmake/toolchains/aarch64-linux.cmake \
        -DCMAKE_FIND_ROOT_PATH="$root" -DWMSM_WEBGPU=OFF -DWMSM_BUILD_CLI=OFF
    local programs=(api_arguments api_profiles pool cpu_jobs scalars wgsl_proof
        field_native_{bn254_g2,bls12_381_g2,pallas})
    local tests=("${programs[@]}" api_jobs_cpu msm_bls12-381_cpu vectors_bn254_cpu)
    build aarch64 wmsm_all "${programs[@]/#/test_}" test_{api_jobs,msm,vectors}
    check_seam_with aarch64-linux-gnu-gcc
    LD_LIBRARY_PATH=$root/usr/lib/aarch64-linux-gnu run_tests "$out/aarch64" \
        -R "^($(IFS='|' && echo "${tests[*]}"))$"
}

# Compiles and links everything, against the real headers of the dependencies. Apple's linkers take
# a list of symbols in place of a library, and those of the Linux builds serve.
step_macos() {
    local root=$out/macos-root library symbols
    mkdir -p "$root"/{include,lib}
    cp .deps/include/{webgpu,wgpu,popt,jansson,jansson_config,gmp,cmocka*}.h "$root/include"
    for library in wgpu_native popt jansson gmp cmocka; do
        symbols=$(nm -Dj --defined-only --without-symbol-versions ".deps/lib/lib$library.so" |
            sed -n 's/^[A-Za-z0-9_]*$/_&/p' | paste -sd ,)
        cat >"$root/lib/lib$library.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: '@rpath/lib$library.dylib'
exports:
  - targets: [ arm64-macos ]
    symbols: [ $symbols ]
...
END
    done

    PATH=$PWD/.deps/js/bin:$PATH
    configure macos --toolchain cmake/toolchains/macos-arm64.cmake -DWMSM_WEBGPU=ON \
        -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_PREFIX_PATH=/ -DCMAKE_C_FLAGS_RELEASE=-O1
    build macos wmsm_shared wmsm_cli all
}

# Debian has the tests' libraries for Windows only as sources.
build_windows_libraries() {
    local root=$1 sources=(-o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=-)
    mkdir -p "$root"
    # shellcheck disable=SC2016 # apt's own variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' \
        'Origin: Debian' | sort -u >"$root/sources.list"
    private_apt "$root" "${sources[@]}" update
    private_apt "$root" "${sources[@]}" source cmocka gmp jansson

    for library in cmocka jansson; do
        cmake -S "$root/$library"-*/ -B "$root/build/$library" -G Ninja -Wno-dev \
            --toolchain "$PWD/cmake/toolchains/mingw-w64.cmake" -DCMAKE_INSTALL_PREFIX="$root" \
            -DWITH_EXAMPLES=OFF -DJANSSON_{EXAMPLES,BUILD_DOCS}=OFF -DJANSSON_WITHOUT_TESTS=ON
        cmake --build "$root/build/$library" --target install
    done
    cd "$root"/gmp-*/
    mkdir -p doc && echo 'all install:' >doc/Makefile.in # Debian leaves out the manual
    ./configure --host=x86_64-w64-mingw32 --prefix="$root" --disable-shared --disable-assembly \
        CC=x86_64-w64-mingw32-gcc-posix CC_FOR_BUILD=cc CFLAGS=-O1
    make -j "$jobs" install
}

step_windows() {
    local root=$out/windows-root
    if [ ! -e "$root/lib/libgmp.a" ]; then
        mkdir -p "$out"
        build_windows_libraries "$root" >"$root.log" 2>&1 &
        wait $! || { tail -n 50 "$root.log" && false; }
    fi
    configure windows --toolchain cmake/toolchains/mingw-w64.cmake \
        -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_PREFIX_PATH=/ -DWMSM_WEBGPU=OFF -DWMSM_BUILD_CLI=OFF
    check_seam_with x86_64-w64-mingw32-gcc-posix
    build windows wmsm_all wmsm_example_msm tests_host

    export WINEPREFIX=$out/wine WINEDEBUG=-all
    export WINEPATH="$out/windows/src;$root/bin;/usr/x86_64-w64-mingw32/lib"
    WINEPATH+=";$(dirname "$(x86_64-w64-mingw32-gcc-posix -print-libgcc-file-name)")"
    trap 'wineserver --wait' EXIT # for the one of this WINEPREFIX, which ends by itself
    wineboot --init
    run_tests "$out/windows" -L host -LE layers
}
