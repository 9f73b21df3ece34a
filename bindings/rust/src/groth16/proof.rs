use num_bigint::BigUint;

use crate::Curve;

/// A proof with its statement. Points are in the encoding "le", which
/// [`Encoding::convert_points`](crate::bytes::Encoding::convert_points) turns into any other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Its G1.
    pub curve: Curve,
    /// A point of G1.
    pub a: Vec<u8>,
    /// A point of G2.
    pub b: Vec<u8>,
    /// A point of G1.
    pub c: Vec<u8>,
    /// Plain and little-endian, without the leading 1.
    pub public_signals: Vec<[u8; 32]>,
}

fn decimal(little_endian: &[u8]) -> String {
    format!("\"{}\"", BigUint::from_bytes_le(little_endian))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

fn halves(bytes: &[u8]) -> [&[u8]; 2] {
    bytes.split_at(bytes.len() / 2).into()
}

/// snarkjs writes (x, y, 1), and (0, 1, 0) for infinity. `coordinate` prints one of the three.
fn projective(point: &[u8], coordinate: impl Fn(&[u8]) -> String) -> String {
    let (zero, one): (&[u8], &[u8]) = (&[0, 0], &[1, 0]);
    let [x, y] = halves(point);
    let is_infinity = point.iter().all(|&byte| byte == 0);
    list(if is_infinity { [zero, one, zero] } else { [x, y, one] }.map(coordinate))
}

impl Proof {
    /// The text of snarkjs's `proof.json`.
    pub fn to_json(&self) -> String {
        let [a, c] = [&self.a, &self.c].map(|point| projective(point, decimal));
        let b = projective(&self.b, |element| list(halves(element).map(decimal)));
        let curve = match self.curve {
            Curve::Bn254 => "bn128".into(),
            other => other.to_string().replace('-', ""),
        };
        format!(r#"{{"pi_a":{a},"pi_b":{b},"pi_c":{c},"protocol":"groth16","curve":"{curve}"}}"#)
    }

    /// The text of snarkjs's `public.json`.
    pub fn public_signals_json(&self) -> String {
        list(self.public_signals.iter().map(|signal| decimal(signal)))
    }
}
