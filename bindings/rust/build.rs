//! Compiles the C library from the repository's sources, with its shaders embedded.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The files under `folder` that end in `.extension`, as sorted relative paths with `/`.
fn find(folder: &Path, extension: &str) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|ending| ending == extension) {
            let relative = path.strip_prefix(folder)?;
            found.push(relative.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(found)
}

/// The table that src/base/embedded.h declares, as C.
fn embedded_shaders(src: &Path) -> Result<String> {
    let mut arrays = String::from("#include \"base/embedded.h\"\n");
    let mut rows = String::new();
    for (i, path) in find(src, "wgsl")?.iter().enumerate() {
        write!(arrays, "static const unsigned char text{i}[] = {{")?;
        for byte in fs::read(src.join(path))? {
            write!(arrays, "{byte},")?;
        }
        arrays.push_str("0};\n");
        writeln!(rows, "{{\"{path}\", (const char *)text{i}}},")?;
    }
    Ok(format!("{arrays}const struct embedded_file embedded_files[] = {{\n{rows}{{0, 0}}}};\n"))
}

fn main() -> Result<()> {
    let (src, include) = (Path::new("../../src"), Path::new("../../include"));
    println!("cargo::rerun-if-changed={}", src.display());
    println!("cargo::rerun-if-changed={}", include.display());

    let shaders = PathBuf::from(env::var("OUT_DIR")?).join("embedded_wgsl.c");
    fs::write(&shaders, embedded_shaders(src)?)?;

    // With the feature `gpu`, src/gpu of this crate stands behind the device seam.
    let has_gpu = env::var_os("CARGO_FEATURE_GPU").is_some();
    let mut sources = find(src, "c")?;
    sources.retain(|path| !path.starts_with("device/wgpu"));
    sources.retain(|path| !(has_gpu && path == "device/none.c"));

    let mut build = cc::Build::new();
    let version = format!("\"{}\"", env::var("CARGO_PKG_VERSION")?);
    build
        .files(sources.iter().map(|path| src.join(path)))
        .file(shaders)
        .includes([src, include])
        .std("c11")
        .define("WMSM_VERSION", version.as_str())
        .define("_POSIX_C_SOURCE", "200809L")
        .define("NDEBUG", None)
        // Unoptimised field arithmetic is too slow to be of use, even in a debug build.
        .opt_level(3)
        .debug(false)
        .flag("-fvisibility=hidden");
    if build.get_compiler().is_like_msvc() {
        return Err("wmsm needs GCC or Clang with POSIX threads: use a *-windows-gnu target".into());
    }
    match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "macos" | "ios" => _ = build.define("_DARWIN_C_SOURCE", None),
        "windows" => println!("cargo::rustc-link-lib=pthread"),
        _ => {}
    }
    Ok(build.try_compile("wmsm")?)
}
