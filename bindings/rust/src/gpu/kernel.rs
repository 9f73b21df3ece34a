//! Kernels, each compiled on a thread of its own.

use std::ffi::c_int;
use std::process;
use std::sync::{mpsc, OnceLock, PoisonError, RwLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use wgpu::{BindGroupLayoutEntry, BindingType, BufferBindingType, BufferSize};

use super::device::{Awaited, Device};
use super::fault::{self, guarded, Fault, Step};
use crate::sys::seam::{Handle, DEVICE_PARAMS_BYTES};
use crate::sys::WMSM_ERROR_MEMORY;

/// Shader compilers recurse deeply, and more so in a debug build.
const STACK_BYTES: usize = 16 << 20;

pub const PARAMS_SIZE: Option<BufferSize> = BufferSize::new(DEVICE_PARAMS_BYTES as u64);

pub struct Source {
    pub label: String,
    pub wgsl: String,
    pub storage_count: u32,
    /// Bit i: binding i + 1 is read_write.
    pub writable: u32,
}

pub struct Compiled {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub storage_count: usize,
}

pub struct Kernel {
    pub outcome: Step<Compiled>,
    finished: mpsc::Receiver<Step<Compiled>>,
    thread: Option<JoinHandle<()>>,
}

impl Kernel {
    pub fn wait(&mut self, most: Duration) {
        if let Ok(outcome) = self.finished.recv_timeout(most) {
            self.outcome = outcome;
        }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Each compile holds this for reading. A context in a `static` is never dropped, so the process
/// may exit while it compiles, and the driver's exit handlers must not run beside a compile.
pub(super) static EXITING: RwLock<bool> = RwLock::new(false);

/// The child of a fork has the lock as it was, but not the threads that hold it.
static COMPILING_PROCESS: OnceLock<u32> = OnceLock::new();

pub(super) extern "C" fn wait_for_compiles() {
    if COMPILING_PROCESS.get() == Some(&process::id()) {
        *EXITING.write().unwrap_or_else(PoisonError::into_inner) = true;
    }
}

/// Handlers run last to first, so ours precedes those that the driver registered when it loaded.
fn let_exit_wait_for_compiles() {
    extern "C" {
        fn atexit(handler: extern "C" fn()) -> c_int;
    }
    COMPILING_PROCESS.get_or_init(|| {
        // SAFETY: the handler is a plain function that does not unwind.
        _ = unsafe { atexit(wait_for_compiles) };
        process::id()
    });
}

fn layout_entry(source: &Source, binding: u32) -> BindGroupLayoutEntry {
    let is_params = binding == 0;
    let kind = match is_params {
        true => BufferBindingType::Uniform,
        false => {
            BufferBindingType::Storage { read_only: (source.writable >> (binding - 1)) & 1 == 0 }
        }
    };
    BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: BindingType::Buffer {
            ty: kind,
            has_dynamic_offset: is_params,
            min_binding_size: PARAMS_SIZE.filter(|_| is_params),
        },
        count: None,
    }
}

fn compile(gpu: &wgpu::Device, source: &Source) -> Step<Compiled> {
    let exiting = EXITING.read().unwrap_or_else(PoisonError::into_inner);
    if *exiting {
        return Err(Fault::device("it was not begun", "the process is exiting"));
    }
    let label = Some(source.label.as_str());
    let module = gpu.create_shader_module(wgpu::ShaderModuleDescriptor {
        label,
        source: wgpu::ShaderSource::Wgsl(source.wgsl.as_str().into()),
    });
    let entries: Vec<_> =
        (0..=source.storage_count).map(|binding| layout_entry(source, binding)).collect();
    let layout =
        gpu.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let pipeline_layout = gpu.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[&layout],
        ..Default::default()
    });
    fault::check()?;
    let pipeline = gpu.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&pipeline_layout),
        module: &module,
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    Ok(Compiled { pipeline, layout, storage_count: source.storage_count as usize })
}

impl Device {
    pub fn create_kernel(&mut self, source: Source) -> Step<Handle> {
        let_exit_wait_for_compiles();
        let (gpu, compiler) = (self.gpu.clone(), self.compiler.clone());
        let (sender, finished) = mpsc::channel();
        let work = move || {
            let _turn = compiler.as_ref().map(|compiler| compiler.lock());
            let outcome = guarded(|| compile(&gpu, &source)).map_err(|fault| {
                let what = format!("the kernel '{}' did not compile", source.label);
                Fault::new(fault.status, &what, fault.message)
            });
            _ = sender.send(outcome);
        };
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        let thread = thread
            .map_err(|error| Fault::new(WMSM_ERROR_MEMORY, "no thread for a compile", error))?;

        let handle = self.new_handle();
        let kernel = Kernel { outcome: Err(Fault::PENDING), finished, thread: Some(thread) };
        self.kernels.insert(handle, kernel);
        Ok(handle)
    }

    pub fn kernel_state(&mut self, handle: Handle) -> Step {
        let kernel = self.kernels.get_mut(&handle).expect("a live kernel");
        kernel.wait(Duration::ZERO);
        match &kernel.outcome {
            Ok(_) => Ok(()),
            Err(fault) => {
                if fault.status == Fault::PENDING.status {
                    self.awaited = Awaited::Kernel(handle);
                }
                Err(fault.clone())
            }
        }
    }

    pub fn release_kernel(&mut self, handle: Handle) {
        self.bind_groups.retain(|key, _| key.kernel != handle);
        self.kernels.remove(&handle);
    }
}
