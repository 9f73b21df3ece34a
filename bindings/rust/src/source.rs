//! Bytes and files as the C library's `wmsm_source`.

use std::ffi::c_void;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::sys::{self, init, wmsm_source};
use crate::{Error, ErrorKind, Result};

pub fn of_bytes(bytes: &[u8]) -> wmsm_source {
    init!(wmsm_source { length: bytes.len() as u64, bytes: bytes.as_ptr() })
}

struct Reading {
    file: File,
    failure: Option<io::Error>,
}

impl Reading {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(offset))?;
        loop {
            match self.file.read(out) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

unsafe extern "C" fn read(
    user: *mut c_void,
    offset: u64,
    count: usize,
    out: *mut u8,
    copied: *mut usize,
) -> sys::Status {
    let reading = &mut *user.cast::<Reading>();
    out.write_bytes(0, count); // a slice must be initialised
    match reading.read_at(offset, std::slice::from_raw_parts_mut(out, count)) {
        Ok(count) => *copied = count,
        Err(error) => reading.failure = Some(error),
    }
    reading.failure.as_ref().map_or(sys::WMSM_OK, |_| sys::WMSM_ERROR_READ)
}

/// The source is valid during `work`. Errors name the file.
pub fn with_file<T>(path: &Path, work: impl FnOnce(&wmsm_source) -> Result<T>) -> Result<T> {
    let unreadable = |error| Error::new(ErrorKind::Read, error).of(path.display());
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    let mut reading = Reading { file, failure: None };
    let user = (&raw mut reading).cast();
    work(&init!(wmsm_source { length, read: Some(read), user }))
        .map_err(|error| reading.failure.map_or_else(|| error.of(path.display()), unreadable))
}
