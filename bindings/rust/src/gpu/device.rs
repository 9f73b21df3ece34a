//! A device's life: opening it, hearing of its loss, and waiting for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use wgpu::{Features, PollType, SubmissionIndex};

use super::adapters::required_limits;
use super::buffer::Buffer;
use super::fault::{self, guarded, Fault, Step};
use super::kernel::Kernel;
use super::submit::BindGroupKey;
use crate::sys::seam::{device_request, Handle};
use crate::sys::WMSM_ERROR_DEVICE;

/// A compile can take seconds, and whoever waits for it must still notice a cancellation.
const COMPILE_WAIT: Duration = Duration::from_millis(20);

/// What last gave `WMSM_PENDING`.
pub enum Awaited {
    Nothing,
    Kernel(Handle),
    Submission(SubmissionIndex),
}

pub struct Device {
    pub gpu: wgpu::Device,
    pub queue: wgpu::Queue,
    pub buffers: HashMap<Handle, Buffer>,
    pub kernels: HashMap<Handle, Kernel>,
    /// Each is kept until its kernel or one of its buffers is released.
    pub bind_groups: HashMap<BindGroupKey, wgpu::BindGroup>,
    /// Held during a compile, on drivers where two must not overlap.
    pub compiler: Option<Arc<Mutex<()>>>,
    pub awaited: Awaited,
    pub submitted_at: Instant,
    /// For this long after a submission, `wait` does not sleep.
    polling: Duration,
    /// Why the device is lost. A compile's thread may be the first to hear.
    lost: Arc<OnceLock<Fault>>,
    last_handle: Handle,
}

impl Device {
    pub fn open(adapter: &wgpu::Adapter, request: &device_request) -> Step<Self> {
        let mut wanted = Features::empty();
        wanted.set(Features::SHADER_INT64, request.int64);
        wanted.set(Features::MAPPABLE_PRIMARY_BUFFERS, request.kernels_read_uploads);
        let opening = adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wanted & adapter.features(),
            required_limits: required_limits(adapter, &request.limits),
            ..Default::default()
        });
        let (gpu, queue) = pollster::block_on(opening)
            .map_err(|error| Fault::device("the GPU did not open", error))?;

        let lost = Arc::new(OnceLock::new());
        let heard = Arc::clone(&lost);
        gpu.set_device_lost_callback(move |_, why| {
            _ = heard.set(Fault::device("the GPU was lost", why));
        });
        gpu.on_uncaptured_error(Arc::new(fault::report));
        Ok(Self {
            gpu,
            queue,
            buffers: HashMap::new(),
            kernels: HashMap::new(),
            bind_groups: HashMap::new(),
            compiler: request.serial_compiles.then(Arc::default),
            awaited: Awaited::Nothing,
            submitted_at: Instant::now(),
            polling: Duration::from_secs_f64(request.polling_ms / 1e3),
            lost,
            last_handle: 0,
        })
    }

    pub fn has(&self, features: Features) -> bool {
        self.gpu.features().contains(features)
    }

    pub fn kernels_read_uploads(&self) -> bool {
        self.has(Features::MAPPABLE_PRIMARY_BUFFERS)
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    pub fn new_handle(&mut self) -> Handle {
        self.last_handle += 1;
        self.last_handle
    }

    /// Runs `work` unless the device is lost. `WMSM_ERROR_DEVICE` from it loses the device.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        self.check()?;
        let step = self.run(work);
        self.check().and(step)
    }

    /// For releases, which have no status.
    pub fn even_if_lost(&mut self, work: impl FnOnce(&mut Self)) {
        _ = self.run(|device| {
            work(device);
            Ok(())
        });
    }

    fn run<T>(&mut self, work: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        guarded(|| work(self)).inspect_err(|fault| {
            if fault.status == WMSM_ERROR_DEVICE {
                _ = self.lost.set(fault.clone());
            }
        })
    }

    /// Fails if the device is lost. wgpu says so through no other way than the callback.
    pub fn check(&self) -> Step {
        self.lost.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs the callbacks of finished work. wgpu panics if the device is lost by then.
    pub fn poll(&self, how: wgpu::PollType) -> Step {
        self.check()?;
        match self.gpu.poll(how) {
            Ok(_) => Ok(()),
            Err(error) => Err(Fault::device("the GPU failed", error)),
        }
    }

    pub fn wait(&mut self) -> Step {
        match &self.awaited {
            Awaited::Kernel(handle) => {
                if let Some(kernel) = self.kernels.get_mut(handle) {
                    kernel.wait(COMPILE_WAIT);
                }
            }
            Awaited::Submission(index) if self.submitted_at.elapsed() >= self.polling => {
                self.poll(PollType::Wait { submission_index: Some(index.clone()), timeout: None })?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends the compiles that still run, and frees what C has not released.
    pub fn release_all(&mut self) {
        self.bind_groups.clear();
        self.kernels.clear();
        self.buffers.clear();
    }
}
