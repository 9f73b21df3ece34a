//! wmsm from Rust: `cargo run`, with the installed wmsm.pc in PKG_CONFIG_PATH.

mod wmsm;

use wmsm::{Bases, Context, Point, Scalar};

fn main() -> Result<(), String> {
    // The generator of BN254 is (1, 2), so this is 2 G + 3 G.
    let generator = [small(1), small(2)];
    let context = Context::new()?;
    let bases = Bases::load(&context, &[generator, generator])?;
    let sum: Point = bases.msm(&[small(2), small(3)])?;

    let x: String = sum[0].iter().rev().map(|b| format!("{b:02x}")).collect();
    assert_eq!(
        x,
        "17c139df0efee0f766bc0204762b774362e4ded88953a39ce849a8a7fa163fa9"
    );
    println!("verified: 5 G has x = 0x{x}");
    Ok(())
}

fn small(value: u8) -> Scalar {
    let mut bytes = [0; 32];
    bytes[0] = value;
    bytes
}
