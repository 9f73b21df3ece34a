//! Turns wgpu's errors and panics into statuses.
//!
//! wgpu reports an error to a callback, at once and on the thread that made the call. Its error
//! scopes belong to the device, so they would mix up the compiles that run side by side.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{catch_unwind, AssertUnwindSafe};

use crate::sys::{self, Status};

/// Why a call has no result: a failure, or `WMSM_PENDING`.
#[derive(Clone, Debug)]
pub struct Fault {
    pub status: Status,
    pub message: String,
}

pub type Step<T = ()> = Result<T, Fault>;

impl Fault {
    pub const PENDING: Self = Self { status: sys::WMSM_PENDING, message: String::new() };

    /// wgpu's many lines become one.
    pub fn new(status: Status, what: &str, detail: impl Display) -> Self {
        let detail = detail.to_string();
        let words: Vec<_> = detail.split_whitespace().collect();
        let message = format!("{what}: {}", words.join(" "));
        Self { status, message }
    }

    pub fn device(what: &str, detail: impl Display) -> Self {
        Self::new(sys::WMSM_ERROR_DEVICE, what, detail)
    }
}

thread_local! {
    /// The first error that wgpu has reported on this thread since the last look.
    static REPORTED: Cell<Option<Fault>> = const { Cell::new(None) };
}

/// The callback for wgpu's errors. Those after the first are its consequences.
pub fn report(error: wgpu::Error) {
    let fault = match error {
        wgpu::Error::OutOfMemory { source } => {
            Fault::new(sys::WMSM_ERROR_MEMORY, "out of GPU memory", source)
        }
        other => Fault::device("the GPU refused", other),
    };
    _ = REPORTED.try_with(|first| first.set(first.take().or(Some(fault))));
}

/// Fails if wgpu has reported an error on this thread.
pub fn check() -> Step {
    let reported = REPORTED.try_with(Cell::take).unwrap_or(None);
    reported.map_or(Ok(()), Err)
}

/// Runs `work`, and fails if it panics or wgpu reports an error meanwhile.
pub fn guarded<T>(work: impl FnOnce() -> Step<T>) -> Step<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let reported = check();
    let step = outcome.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Fault::device("the GPU failed", text.unwrap_or("wgpu panicked"))
    })?;
    reported.and(step)
}
