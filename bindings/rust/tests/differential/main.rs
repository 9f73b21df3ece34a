//! wmsm against arkworks, halo2curves and pasta_curves, on seeded inputs. One program, so that the
//! tests share one link step and one set of compiled shaders.

mod circuit;
mod errors;
mod groth16;
mod inputs;
mod msm;
mod ntt;
mod presets;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use wmsm::{Context, Device, Options};

fn context_on(device: Device) -> Context {
    Context::with_options(Options::new().device(device)).unwrap()
}

fn cpu() -> Context {
    context_on(Device::Cpu)
}

/// One test at a time has it, so that the last report is that test's own.
fn gpu() -> MutexGuard<'static, Context> {
    static GPU: LazyLock<Mutex<Context>> = LazyLock::new(|| context_on(Device::Gpu).into());
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

fn assert_ran_on_gpu(context: &Context) {
    let report = context.last_report().unwrap();
    assert!(report.device == Device::Gpu && !report.fell_back, "{report}");
    assert_eq!(report.adapter, context.adapters().unwrap()[0].name);
}
