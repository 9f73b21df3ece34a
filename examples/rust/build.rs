//! Links the installed libwmsm, wherever pkg-config finds it.

use std::process::Command;

fn main() {
    let output = Command::new("pkg-config")
        .args(["--variable=libdir", "wmsm"])
        .output()
        .expect("pkg-config is needed");
    assert!(output.status.success(), "wmsm is not in PKG_CONFIG_PATH");
    let libdir = String::from_utf8_lossy(&output.stdout);

    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    println!("cargo:rustc-link-search={}", libdir.trim());
    println!("cargo:rustc-link-arg=-Wl,-rpath,{}", libdir.trim());
    println!("cargo:rustc-link-lib=wmsm");
}
