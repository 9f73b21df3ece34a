use std::fmt;

use crate::sys::{self, init};

/// A group that wmsm computes in. A pairing-friendly curve's plain name means its G1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs)]
pub enum Curve {
    Bn254 = sys::WMSM_BN254,
    Bn254G2 = sys::WMSM_BN254_G2,
    Bls12_381 = sys::WMSM_BLS12_381,
    Bls12_381G2 = sys::WMSM_BLS12_381_G2,
    Bls12_377 = sys::WMSM_BLS12_377,
    Bls12_377G2 = sys::WMSM_BLS12_377_G2,
    EdBls12_377 = sys::WMSM_ED_BLS12_377,
    Grumpkin = sys::WMSM_GRUMPKIN,
    Pallas = sys::WMSM_PALLAS,
    Vesta = sys::WMSM_VESTA,
}

impl Curve {
    /// Every curve, each G1 before its G2.
    pub const ALL: &[Self] = &[
        Self::Bn254,
        Self::Bn254G2,
        Self::Bls12_381,
        Self::Bls12_381G2,
        Self::Bls12_377,
        Self::Bls12_377G2,
        Self::EdBls12_377,
        Self::Grumpkin,
        Self::Pallas,
        Self::Vesta,
    ];

    pub(crate) fn info(self) -> sys::wmsm_curve_info {
        let mut info = init!(wmsm_curve_info {});
        // SAFETY: `info` is valid. The call fails only for a curve that does not exist.
        unsafe { sys::wmsm_curve_describe(self as u32, &mut info, std::ptr::null_mut()) };
        info
    }
}

/// The name that the command and the docs use, such as `bls12-381-g2`.
impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&sys::text(&self.info().name))
    }
}

#[test]
fn every_curve_of_the_library_is_listed() {
    let (mut info, error) = (init!(wmsm_curve_info {}), std::ptr::null_mut());
    let ids = (1..).take_while(
        |&id| unsafe { sys::wmsm_curve_describe(id, &mut info, error) } == sys::WMSM_OK,
    );
    assert!(ids.eq(Curve::ALL.iter().map(|&curve| curve as u32)));
}
