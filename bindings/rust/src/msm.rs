//! Loaded bases and MSMs over them, whatever types the points came in.

use std::ptr;

use crate::encoding::{Encoding, Items};
use crate::error::{call, Error, ErrorKind, Result};
use crate::sys::{self, init};
use crate::{Context, Curve};

/// What is checked of each point as it is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Check {
    /// It is on the curve.
    #[default]
    Curve = sys::WMSM_CHECK_CURVE,
    /// It is in the subgroup of prime order, too.
    Subgroup = sys::WMSM_CHECK_SUBGROUP,
    /// It decodes. A point off the curve makes sums meaningless.
    None = sys::WMSM_CHECK_NONE,
}

/// How bases are loaded.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct LoadOptions {
    check: Check,
    in_subgroup: bool,
    precompute: u32,
}

impl LoadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Default: [`Check::Curve`].
    pub fn check(self, check: Check) -> Self {
        Self { check, ..self }
    }

    /// Vouches for what [`Check::Subgroup`] would check. On a curve with a cofactor, either allows
    /// shortcuts that give a wrong sum for other points.
    pub fn in_subgroup(self, in_subgroup: bool) -> Self {
        Self { in_subgroup, ..self }
    }

    /// Keeps this many multiples of each point: faster MSMs, for that many times the GPU memory.
    pub fn precompute(self, precompute: u32) -> Self {
        Self { precompute, ..self }
    }

    fn describe(self, curve: Curve, points: &Items) -> sys::wmsm_points {
        init!(wmsm_points {
            curve: curve as u32,
            count: points.count as u64,
            check: self.check as u32,
            in_subgroup: self.in_subgroup.into(),
            precompute: self.precompute,
            bytes: points.first,
            encoding: &points.encoding,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Resident {
    raw: *mut sys::wmsm_bases,
    context: Context,
    /// That of the sums.
    pub encoding: Encoding,
    pub count: usize,
}

// SAFETY: the C library lets any thread make any call. Only `drop` destroys the bases.
unsafe impl Send for Resident {}
unsafe impl Sync for Resident {}

impl Drop for Resident {
    fn drop(&mut self) {
        // SAFETY: every call blocks, so no job uses them.
        unsafe { sys::wmsm_bases_destroy(self.raw) }
    }
}

impl Resident {
    pub fn load(
        context: &Context,
        encoding: &Encoding,
        points: &Items,
        options: LoadOptions,
    ) -> Result<Self> {
        let request = options.describe(encoding.curve(), points);
        let mut raw = ptr::null_mut();
        // SAFETY: the points are borrowed for the call, which copies them.
        call(|error| unsafe { sys::wmsm_bases_load(context.raw(), &request, &mut raw, error) })?;
        Ok(Self { raw, context: context.clone(), encoding: *encoding, count: points.count })
    }

    /// One sum for each of `batch`, over the bases from `offset` on. All share one encoding.
    pub fn sums(&self, offset: usize, batch: &[Items]) -> Result<Vec<Vec<u8>>> {
        let Some(first) = batch.first() else {
            return Ok(Vec::new());
        };
        let mut sums = vec![vec![0; self.encoding.point_bytes()]; batch.len()];
        let describe = |(scalars, sum): (&Items, &mut Vec<u8>)| {
            init!(wmsm_msm {
                offset: offset as u64,
                count: scalars.count as u64,
                scalars: scalars.first,
                result: sum.as_mut_ptr(),
            })
        };
        let msms: Vec<_> = batch.iter().zip(&mut sums).map(describe).collect();
        let too_many = |_| Error::new(ErrorKind::Limit, "too many MSMs in one batch");
        let request = init!(wmsm_request {
            msm_count: msms.len().try_into().map_err(too_many)?,
            msms: msms.as_ptr(),
            bases: self.raw,
            scalar_encoding: &first.encoding,
            result_encoding: &self.encoding.raw,
        });
        // SAFETY: each sum has room for a point.
        unsafe { self.context.run(sys::wmsm_compute, &request)? };
        Ok(sums)
    }

    pub fn sum(&self, offset: usize, scalars: Items) -> Result<Vec<u8>> {
        Ok(self.sums(offset, &[scalars])?.remove(0))
    }
}

/// An MSM over points that the caller has not loaded, which the cache may have. The sum is in `encoding`.
pub(crate) fn sum_of_slices(
    context: &Context,
    encoding: &Encoding,
    points: Items,
    scalars: Items,
) -> Result<Vec<u8>> {
    if points.count != scalars.count {
        let (points, scalars) = (points.count, scalars.count);
        return Err(Error::argument(format!("there are {points} points but {scalars} scalars")));
    }
    let request = LoadOptions::new().describe(encoding.curve(), &points);
    let mut raw = ptr::null_mut();
    // SAFETY: the points are borrowed for the call, which copies them or finds its copy.
    call(|error| unsafe { sys::wmsm_cache_load(context.cache(), &request, &mut raw, error) })?;
    Resident { raw, context: context.clone(), encoding: *encoding, count: points.count }
        .sum(0, scalars)
}
