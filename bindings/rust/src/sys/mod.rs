//! The C library's structs, constants and functions, copied from its headers.
//!
//! Structs and constants are declared through the macros below, which also spell out what Rust
//! assumes of them as C assertions. A test has the C compiler hold the headers to those.

// Which of these are used depends on the features.
#![allow(dead_code, non_camel_case_types)]

use std::ffi::c_char;

/// Declares C structs. All zeros must be a value of each.
macro_rules! c_structs {
    ($($name:ident = $c_name:literal { $($field:ident: $type:ty,)* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct $name { $(pub $field: $type,)* }

            impl Default for $name {
                fn default() -> Self {
                    // SAFETY: the fields are numbers, raw pointers and optional functions.
                    unsafe { std::mem::zeroed() }
                }
            }
        )*

        #[cfg(test)]
        pub(super) fn struct_facts() -> Vec<String> {
            vec![$(
                // A struct that starts with its size may have grown since it was copied.
                match [$(stringify!($field)),*][0] {
                    "size" => format!("sizeof({}) >= {}", $c_name, size_of::<$name>()),
                    _ => format!("sizeof({}) == {}", $c_name, size_of::<$name>()),
                },
                $(format!(
                    "offsetof({0}, {1}) == {2} && sizeof((({0} *)0)->{1}) == {3}",
                    $c_name, stringify!($field).trim_start_matches("r#"),
                    std::mem::offset_of!($name, $field), size_of::<$type>(),
                ),)*
            )*]
        }
    };
}

/// Declares C's enumerators and numeric macros.
macro_rules! c_constants {
    ($($name:ident = $value:literal,)*) => {
        $(pub const $name: u32 = $value;)*

        #[cfg(test)]
        pub(super) fn constant_facts() -> Vec<String> {
            vec![$(format!("{} == {}", stringify!($name), $name),)*]
        }
    };
}

/// Like `WMSM_INIT`: a struct that starts with its size, with the named fields set.
macro_rules! init {
    ($name:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let value = $crate::sys::$name {
            size: size_of::<$crate::sys::$name>() as u32,
            $($field $(: $value)?,)*
            ..Default::default()
        };
        value
    }};
}
pub(crate) use init;

mod public;
pub mod seam;
pub use public::*;

/// The text of a C array of characters.
pub fn text(array: &[c_char]) -> String {
    let bytes = array.iter().map(|&c| c as u8).take_while(|&c| c != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}

/// A C array with as much of `text` as fits before the terminator.
pub fn array<const N: usize>(text: &str) -> [c_char; N] {
    let mut array = [0; N];
    for (slot, byte) in array[..N - 1].iter_mut().zip(text.bytes()) {
        *slot = byte as c_char;
    }
    array
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::{public, seam};

    fn headers_bear_out(facts: &[String]) -> Result<(), String> {
        let mut compiler = Command::new("cc")
            .args(["-std=c11", "-fsyntax-only", "-xc", "-"])
            .args(["-I../../include", "-I../../src"])
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let headers = ["wmsm/cache.h", "wmsm/groth16.h", "wmsm/ntt.h", "device/device.h"];
        let mut source = headers.map(|header| format!("#include <{header}>\n")).concat();
        for fact in facts {
            source += &format!("_Static_assert({fact}, \"{fact}\");\n");
        }
        let input = compiler.stdin.as_mut().unwrap();
        input.write_all(source.as_bytes()).unwrap();
        let output = compiler.wait_with_output().unwrap();
        match output.status.success() {
            true => Ok(()),
            false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
        }
    }

    #[test]
    fn layouts_and_constants_are_those_of_the_headers() {
        let facts = [
            public::struct_facts(),
            public::constant_facts(),
            seam::struct_facts(),
            seam::constant_facts(),
        ];
        if let Err(complaints) = headers_bear_out(&facts.concat()) {
            panic!("{complaints}");
        }
        assert!(headers_bear_out(&["sizeof(wmsm_error) == 4".into()]).is_err());
    }
}
