//! Usage: client FOLDER. Proves the circuit there, and writes proof.json and public.json.

use rust_rapidsnark::{groth16_prover_zkey_file_wrapper, groth16_verify_wrapper};
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("name a folder")?;
    let witness = fs::read(format!("{folder}/witness.wtns"))?;
    let key = fs::read_to_string(format!("{folder}/verification_key.json"))?;

    let result = groth16_prover_zkey_file_wrapper(&format!("{folder}/circuit.zkey"), witness)?;
    assert!(groth16_verify_wrapper(
        &result.proof,
        &result.public_signals,
        &key
    )?);
    fs::write("proof.json", result.proof)?;
    fs::write("public.json", result.public_signals)?;
    Ok(())
}
