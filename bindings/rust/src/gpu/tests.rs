//! The seam's failures, on a real adapter. The differential tests cover its successes.

use std::time::Duration;

use super::adapters;
use super::device::Device;
use super::fault::Step;
use super::kernel::Source;
use crate::sys::seam::*;
use crate::sys::{WMSM_ERROR_DEVICE, WMSM_ERROR_LIMIT, WMSM_PENDING};

fn open() -> Device {
    let adapter = adapters::best_first().into_iter().next().expect("an adapter");
    let limits = adapters::describe(&adapter).limits;
    Device::open(&adapter, &device_request { limits, ..Default::default() }).unwrap()
}

fn create(device: &mut Device, purpose: u32, bytes: u64) -> Step<Handle> {
    device.attempt(|device| device.create_buffer("test", purpose, bytes))
}

fn compile(device: &mut Device, wgsl: &str) -> Step {
    let source = Source { label: "test".into(), wgsl: wgsl.into(), storage_count: 0, writable: 0 };
    let kernel = device.attempt(|device| device.create_kernel(source))?;
    device.kernels.get_mut(&kernel).unwrap().wait(Duration::from_secs(600));
    device.kernel_state(kernel)
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(step: Step<T>, status: u32, words: &str) {
    let fault = step.unwrap_err();
    assert!(fault.status == status && fault.message.contains(words), "{fault:?}");
}

#[test]
fn a_failed_compile_or_an_oversized_buffer_leaves_the_device_usable() {
    let device = &mut open();
    assert_fails(compile(device, "fn"), WMSM_ERROR_DEVICE, "'test' did not compile");
    assert_fails(create(device, BUFFER_STORAGE, u64::MAX), WMSM_ERROR_LIMIT, "too large");
    compile(device, "@compute @workgroup_size(1) fn main() {}").unwrap();
}

#[test]
fn invalid_work_or_a_panic_loses_the_device() {
    for (handle_offset, words) in [(0, "the GPU refused"), (1, "the GPU failed")] {
        let device = &mut open();
        let buffer = create(device, BUFFER_STORAGE, 4).unwrap();
        let mut clear = command { kind: COMMAND_CLEAR, bytes: 8, ..Default::default() };
        clear.buffers[0] = buffer + handle_offset;
        assert_fails(device.attempt(|device| device.submit(&[clear])), WMSM_ERROR_DEVICE, words);
        assert_fails(create(device, BUFFER_STORAGE, 4), WMSM_ERROR_DEVICE, words);
        device.even_if_lost(|device| device.release_buffer(buffer));
        assert!(device.buffers.is_empty());
    }
}

#[test]
fn a_loss_is_reported_with_a_map_pending() {
    let device = &mut open();
    let buffer = create(device, BUFFER_READBACK, 4).unwrap();
    assert_fails(device.attempt(|device| device.map(buffer, 4)), WMSM_PENDING, "");
    device.gpu.destroy();
    assert_fails(create(device, BUFFER_STORAGE, 4), WMSM_ERROR_DEVICE, "was lost");
    assert_fails(device.attempt(|device| device.map(buffer, 4)), WMSM_ERROR_DEVICE, "was lost");
    device.even_if_lost(Device::release_all);
    assert!(device.buffers.is_empty());
}

#[cfg(unix)]
#[test]
fn the_child_of_a_fork_does_not_wait_for_its_parents_compile() {
    extern "C" {
        fn fork() -> i32;
        fn alarm(seconds: u32) -> u32;
        fn _exit(status: i32) -> !;
        fn waitpid(child: i32, outcome: *mut i32, options: i32) -> i32;
    }
    compile(&mut open(), "@compute @workgroup_size(1) fn main() {}").unwrap();
    let _compiling = super::kernel::EXITING.read().unwrap();
    let mut outcome = -1;
    // SAFETY: the child allocates nothing, and ends without unwinding.
    unsafe {
        let child = fork();
        if child == 0 {
            alarm(60);
            super::kernel::wait_for_compiles();
            _exit(0);
        }
        waitpid(child, &mut outcome, 0);
    }
    assert_eq!(outcome, 0);
}
