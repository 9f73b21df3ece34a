use std::fmt;

use crate::sys;

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Lengths that do not match, an unknown name, or a curve that wmsm does not have.
    Argument,
    /// A point failed to decode, or failed its check.
    Point,
    /// A scalar is outside the range that its encoding allows.
    Scalar,
    /// The job exceeds a stated limit, a device limit or the memory budget.
    Limit,
    /// The host or the GPU ran out of memory.
    Memory,
    /// [`Device::Gpu`](crate::Device::Gpu) was asked for, and there is no adapter.
    NoGpu,
    /// The GPU failed or was lost.
    Device,
    /// A file is malformed, cut short, or of another kind.
    Format,
    /// A file could not be read.
    Read,
    /// A witness does not satisfy the key, or is another circuit's.
    Witness,
    /// A proof is well formed, and invalid.
    Proof,
    /// The system's secure random generator failed.
    Random,
    /// A circuit of arkworks failed to synthesise.
    Circuit,
    /// Anything else; the message says what.
    Other,
}

/// A failure. It displays as one line that names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    index: Option<u64>,
    message: String,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The position of the first bad item, if a point or a scalar was refused.
    pub fn index(&self) -> Option<u64> {
        self.index
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, index: None, message: message.to_string() }
    }

    /// Puts the name of the file, or of the part, before the message.
    pub(crate) fn of(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    pub(crate) fn argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Argument, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Makes a C call that takes a `wmsm_error *` and returns a status.
pub(crate) fn call(function: impl FnOnce(*mut sys::wmsm_error) -> sys::Status) -> Result<()> {
    let mut error = sys::wmsm_error::default();
    let kind = match function(&mut error) {
        sys::WMSM_OK => return Ok(()),
        sys::WMSM_ERROR_ARGUMENT => ErrorKind::Argument,
        sys::WMSM_ERROR_POINT => ErrorKind::Point,
        sys::WMSM_ERROR_SCALAR => ErrorKind::Scalar,
        sys::WMSM_ERROR_LIMIT => ErrorKind::Limit,
        sys::WMSM_ERROR_MEMORY => ErrorKind::Memory,
        sys::WMSM_ERROR_NO_GPU => ErrorKind::NoGpu,
        sys::WMSM_ERROR_DEVICE => ErrorKind::Device,
        sys::WMSM_ERROR_FORMAT => ErrorKind::Format,
        sys::WMSM_ERROR_READ => ErrorKind::Read,
        sys::WMSM_ERROR_WITNESS => ErrorKind::Witness,
        sys::WMSM_ERROR_PROOF => ErrorKind::Proof,
        sys::WMSM_ERROR_RANDOM => ErrorKind::Random,
        _ => ErrorKind::Other,
    };
    Err(Error {
        kind,
        index: matches!(kind, ErrorKind::Point | ErrorKind::Scalar).then_some(error.index),
        message: sys::text(&error.message),
    })
}
