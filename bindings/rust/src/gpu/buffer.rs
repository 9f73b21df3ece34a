//! Buffers, and the host's ways into them.

use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages as Usages, MapMode, PollType};

use super::device::{Awaited, Device};
use super::fault::{self, Fault, Step};
use crate::sys::seam::{Handle, BUFFER_READBACK, BUFFER_UNIFORM, BUFFER_UPLOAD};
use crate::sys::WMSM_ERROR_LIMIT;

pub struct Buffer {
    mapping: Mapping,
    pub raw: wgpu::Buffer,
    pub last_use: Option<wgpu::SubmissionIndex>,
}

/// A view keeps the pointer that C holds valid.
enum Mapping {
    Unmapped,
    Asked(Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>),
    Readable(wgpu::BufferView),
    Writable(wgpu::BufferViewMut),
}

impl Buffer {
    pub fn unmap(&mut self) {
        let mapped = match &self.mapping {
            Mapping::Unmapped => false,
            Mapping::Asked(answer) => !matches!(answer.get(), Some(Err(_))),
            _ => true,
        };
        self.mapping = Mapping::Unmapped;
        if mapped {
            self.raw.unmap();
        }
    }
}

/// wgpu takes sizes in whole words, and panics at an empty binding.
fn padded(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(4)
}

impl Device {
    pub fn buffer(&mut self, handle: Handle) -> &mut Buffer {
        self.buffers.get_mut(&handle).expect("a live buffer")
    }

    pub fn create_buffer(&mut self, label: &str, purpose: u32, bytes: u64) -> Step<Handle> {
        let most = self.gpu.limits().max_buffer_size;
        if bytes > most {
            let sizes = format!("it needs {bytes} bytes, and the device allows {most}");
            let what = format!("the buffer '{label}' is too large");
            return Err(Fault::new(WMSM_ERROR_LIMIT, &what, sizes));
        }
        let usage = match purpose {
            BUFFER_UNIFORM => Usages::UNIFORM | Usages::COPY_DST,
            BUFFER_UPLOAD if self.kernels_read_uploads() => {
                Usages::MAP_WRITE | Usages::COPY_SRC | Usages::STORAGE
            }
            BUFFER_UPLOAD => Usages::MAP_WRITE | Usages::COPY_SRC,
            BUFFER_READBACK => Usages::MAP_READ | Usages::COPY_DST,
            _ => Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST,
        };

        // Released buffers give their memory back only once their work is seen to be done.
        self.poll(PollType::Poll)?;
        let raw = self.gpu.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: padded(bytes),
            usage,
            mapped_at_creation: false,
        });
        fault::check()?;

        let handle = self.new_handle();
        let buffer = Buffer { mapping: Mapping::Unmapped, raw, last_use: None };
        self.buffers.insert(handle, buffer);
        Ok(handle)
    }

    pub fn release_buffer(&mut self, handle: Handle) {
        self.bind_groups.retain(|key, _| !key.binds(handle));
        if let Some(mut buffer) = self.buffers.remove(&handle) {
            buffer.unmap();
        }
    }

    pub fn write(&self, handle: Handle, offset: u64, data: &[u8]) {
        if !data.is_empty() {
            let buffer = &self.buffers[&handle];
            self.queue.write_buffer(&buffer.raw, offset, data);
        }
    }

    /// Never ready at the first ask, as in a browser: a job whose GPU keeps up with the host would
    /// otherwise run to its end in one step, with no look at a cancellation.
    pub fn map(&mut self, handle: Handle, bytes: u64) -> Step<*mut u8> {
        let buffer = self.buffer(handle);
        let (mode, range) = match buffer.raw.usage().contains(Usages::MAP_WRITE) {
            true => (MapMode::Write, ..buffer.raw.size()),
            false => (MapMode::Read, ..padded(bytes)),
        };
        let (answer, first_ask) = match &mut buffer.mapping {
            Mapping::Readable(view) => return Ok(view.as_ptr().cast_mut()),
            Mapping::Writable(view) => return Ok(view.as_mut_ptr()),
            Mapping::Asked(answer) => (Arc::clone(answer), false),
            Mapping::Unmapped => {
                let answer = Arc::new(OnceLock::new());
                let heard = Arc::clone(&answer);
                buffer.mapping = Mapping::Asked(Arc::clone(&answer));
                let slice = buffer.raw.slice(range);
                slice.map_async(mode, move |result| _ = heard.set(result));
                (answer, true)
            }
        };
        if answer.get().is_none() {
            self.poll(PollType::Poll)?;
        }

        let buffer = self.buffer(handle);
        let awaited = match answer.get() {
            Some(Err(error)) => return Err(Fault::device("the GPU failed", error)),
            Some(Ok(())) if !first_ask => {
                buffer.mapping = match mode {
                    MapMode::Read => Mapping::Readable(buffer.raw.get_mapped_range(range)),
                    MapMode::Write => Mapping::Writable(buffer.raw.get_mapped_range_mut(range)),
                };
                return self.map(handle, bytes);
            }
            Some(Ok(())) => None,
            None => buffer.last_use.clone(),
        };
        self.awaited = awaited.map_or(Awaited::Nothing, Awaited::Submission);
        Err(Fault::PENDING)
    }
}
