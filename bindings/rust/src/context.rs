use std::fmt;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::error::{call, Result};
use crate::sys::{self, init};
use crate::Curve;

/// Where jobs run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Device {
    /// The faster for each job. The CPU stands in while the GPU compiles, or if it is missing or
    /// fails, and [`Report::note`] says why. A software adapter is never picked.
    #[default]
    Auto = sys::WMSM_DEVICE_AUTO,
    /// The CPU; no driver is loaded.
    Cpu = sys::WMSM_DEVICE_CPU,
    /// Any adapter, a software one too. A job fails rather than use the CPU.
    Gpu = sys::WMSM_DEVICE_GPU,
}

/// The settings of a [`Context`].
///
/// ```
/// use wmsm::{Context, Device, Options};
///
/// let context = Context::with_options(Options::new().device(Device::Cpu).threads(4))?;
/// # Ok::<(), wmsm::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    device: Device,
    threads: u32,
    max_memory: u64,
    cache_bytes: u64,
    adapters: Vec<u32>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Default: [`Device::Auto`].
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// CPU threads. Default: one for each core.
    pub fn threads(self, threads: u32) -> Self {
        Self { threads, ..self }
    }

    /// The most bytes of GPU buffers on each adapter. Default: no budget.
    pub fn max_memory(self, max_memory: u64) -> Self {
        Self { max_memory, ..self }
    }

    /// The most host memory for the points of MSMs over bare slices, which stay loaded for the next
    /// MSM over the same content. A set takes about twice its size. Default: 2 GiB; 0 keeps none.
    pub fn cache_bytes(self, bytes: u64) -> Self {
        // To the C library, 0 means the default.
        Self { cache_bytes: bytes.max(1), ..self }
    }

    /// The adapters to spread jobs over, as indices into [`Context::adapters`]. Default: the best.
    pub fn adapters(self, indices: &[u32]) -> Self {
        let adapters = indices.to_vec();
        Self { adapters, ..self }
    }
}

/// A GPU, as its driver describes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adapter {
    /// Such as `NVIDIA H100 80GB HBM3`.
    pub name: String,
    /// The driver's version.
    pub driver: String,
    /// `vulkan`, `metal` or `d3d12`.
    pub backend: String,
    /// Whether it runs on the CPU.
    pub software: bool,
}

/// What a job really ran on, and why. It displays as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// [`Device::Cpu`] or [`Device::Gpu`].
    pub device: Device,
    /// The GPU's name; empty on the CPU.
    pub adapter: String,
    /// Why this device. May be empty.
    pub note: String,
    /// Whether the first choice failed; `note` says how.
    pub fell_back: bool,
    /// How long the job ran.
    pub time: Duration,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = match self.device {
            Device::Gpu => &self.adapter,
            _ => "the CPU",
        };
        write!(f, "{:.2?} on {place}", self.time)?;
        match self.note.as_str() {
            "" => Ok(()),
            note => write!(f, " ({note})"),
        }
    }
}

/// How well MSMs over bare slices reuse their points.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CacheStats {
    /// MSMs that found their points loaded.
    pub hits: u64,
    /// MSMs that had to load them.
    pub misses: u64,
    /// The host memory in use, of [`Options::cache_bytes`].
    pub bytes: u64,
}

/// The GPU, the CPU's threads and the compiled kernels. Make one, and keep it: the first job on
/// each curve pays for compiling.
///
/// Clones share all of that. Calls block, and may come from any number of threads; their jobs run
/// one after another.
#[derive(Clone, Debug)]
pub struct Context(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    raw: *mut sys::wmsm_context,
    cache: *mut sys::wmsm_cache,
    last_report: Mutex<Option<sys::wmsm_report>>,
}

// SAFETY: the C library lets any thread make any call. Only `drop` destroys the context.
unsafe impl Send for Shared {}
unsafe impl Sync for Shared {}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: whatever belongs to the context holds a clone of it, and so is gone.
        unsafe {
            sys::wmsm_cache_destroy(self.cache);
            sys::wmsm_context_destroy(self.raw);
        }
    }
}

impl Context {
    /// A context with the default options. It returns at once: the first job opens the GPU.
    pub fn new() -> Result<Self> {
        Self::with_options(Options::new())
    }

    /// The same with other options.
    pub fn with_options(options: Options) -> Result<Self> {
        let settings = init!(wmsm_options {
            device: options.device as u32,
            threads: options.threads,
            max_memory: options.max_memory,
            adapter_count: options.adapters.len().try_into().unwrap_or(u32::MAX),
            adapters: options.adapters.as_ptr(),
        });
        let mut shared =
            Shared { raw: ptr::null_mut(), cache: ptr::null_mut(), last_report: Mutex::default() };
        // SAFETY: the call copies the options.
        call(|error| unsafe { sys::wmsm_context_create(&settings, &mut shared.raw, error) })?;
        call(|error| unsafe {
            sys::wmsm_cache_create(shared.raw, options.cache_bytes, &mut shared.cache, error)
        })?;
        Ok(Self(Arc::new(shared)))
    }

    /// The adapters of this machine, best first. Having none is no error.
    pub fn adapters(&self) -> Result<Vec<Adapter>> {
        let mut count = 0;
        // SAFETY, here and below: the outputs are valid.
        call(|error| unsafe { sys::wmsm_adapter_count(self.raw(), &mut count, error) })?;
        let describe = |index| {
            let mut found = init!(wmsm_adapter {});
            call(|error| unsafe {
                sys::wmsm_adapter_describe(self.raw(), index, &mut found, error)
            })?;
            Ok(Adapter {
                name: sys::text(&found.name),
                driver: sys::text(&found.driver),
                backend: sys::text(&found.backend),
                software: found.software != 0,
            })
        };
        (0..count).map(describe).collect()
    }

    /// Opens the GPU, then compiles and self-tests the MSM kernels of `curve`, so that no MSM has
    /// to wait for them or run on the CPU meanwhile.
    pub fn prepare(&self, curve: Curve) -> Result<()> {
        // SAFETY: the context is alive.
        call(|error| unsafe { sys::wmsm_prepare(self.raw(), curve as u32, error) })
    }

    /// The same for the transforms over the scalar field of `curve`.
    pub fn prepare_ntt(&self, curve: Curve) -> Result<()> {
        // SAFETY: the context is alive.
        call(|error| unsafe { sys::wmsm_ntt_prepare(self.raw(), curve as u32, error) })
    }

    /// How well MSMs over bare slices have reused their points.
    pub fn cache_stats(&self) -> CacheStats {
        let mut info = init!(wmsm_cache_info {});
        // SAFETY: `info` is valid, and so the call cannot fail.
        unsafe { sys::wmsm_cache_describe(self.cache(), &mut info, ptr::null_mut()) };
        CacheStats { hits: info.hits, misses: info.misses, bytes: info.bytes }
    }

    /// Frees the points that MSMs over bare slices have left loaded.
    pub fn clear_cache(&self) {
        // SAFETY: the cache is alive.
        unsafe { sys::wmsm_cache_clear(self.cache()) }
    }

    /// Of the MSM, transform or proof that last succeeded in this context, on any thread.
    pub fn last_report(&self) -> Option<Report> {
        let last = self.0.last_report.lock();
        let report = (*last.unwrap_or_else(PoisonError::into_inner))?;
        Some(Report {
            device: match report.device {
                sys::WMSM_DEVICE_GPU => Device::Gpu,
                _ => Device::Cpu,
            },
            adapter: sys::text(&report.adapter),
            note: sys::text(&report.note),
            fell_back: report.fell_back != 0,
            time: Duration::try_from_secs_f64(report.ms / 1e3).unwrap_or_default(),
        })
    }

    pub(crate) fn raw(&self) -> *mut sys::wmsm_context {
        self.0.raw
    }

    pub(crate) fn cache(&self) -> *mut sys::wmsm_cache {
        self.0.cache
    }

    /// Makes one of the C library's blocking calls that fill a report.
    ///
    /// # Safety
    /// The pointers in `request` must be valid for what `function` does with them.
    pub(crate) unsafe fn run<R>(&self, function: Job<R>, request: &R) -> Result<()> {
        let mut report = init!(wmsm_report {});
        call(|error| function(self.raw(), request, &mut report, error))?;
        let last = self.0.last_report.lock();
        *last.unwrap_or_else(PoisonError::into_inner) = Some(report);
        Ok(())
    }
}

type Job<R> = unsafe extern "C" fn(
    *mut sys::wmsm_context,
    *const R,
    *mut sys::wmsm_report,
    *mut sys::wmsm_error,
) -> sys::Status;
