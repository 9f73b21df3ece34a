//! Finding adapters, and translating their limits.

use wgpu::{Adapter, Backend, Backends, DeviceType, Features, Limits};

use crate::sys::{self, init, wmsm_adapter, wmsm_limits};

/// Equals keep the driver's order, so that an index means the same in every process.
pub fn best_first() -> Vec<Adapter> {
    let backends = Backends::VULKAN | Backends::METAL | Backends::DX12;
    let instance = wgpu::Instance::new(&wgpu::InstanceDescriptor {
        backends,
        // The default flags load validation layers, and compile a shader for indirect calls.
        flags: wgpu::InstanceFlags::DISCARD_HAL_LABELS,
        ..Default::default()
    });
    let mut adapters = instance.enumerate_adapters(backends);
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::Cpu => 3,
        _ => 2,
    });
    adapters
}

/// The names are placed as wgpu-native places them, since the C library knows adapters by them.
pub fn describe(adapter: &Adapter) -> wmsm_adapter {
    let (info, limits) = (adapter.get_info(), adapter.limits());
    init!(wmsm_adapter {
        vendor_id: info.vendor,
        device_id: info.device,
        software: (info.device_type == DeviceType::Cpu).into(),
        int64: adapter.features().contains(Features::SHADER_INT64).into(),
        limits: wmsm_limits {
            max_workgroup_size_x: limits.max_compute_workgroup_size_x,
            max_workgroup_size_y: limits.max_compute_workgroup_size_y,
            max_workgroup_size_z: limits.max_compute_workgroup_size_z,
            max_invocations_per_workgroup: limits.max_compute_invocations_per_workgroup,
            max_workgroups_per_dimension: limits.max_compute_workgroups_per_dimension,
            max_workgroup_storage_size: limits.max_compute_workgroup_storage_size,
            max_storage_buffers_per_stage: limits.max_storage_buffers_per_shader_stage,
            max_uniform_binding_size: limits.max_uniform_buffer_binding_size,
            max_storage_binding_size: limits.max_storage_buffer_binding_size.into(),
            max_buffer_size: limits.max_buffer_size,
        },
        vendor: sys::array(&info.driver),
        name: sys::array(&info.name),
        driver: sys::array(&info.driver_info),
        backend: sys::array(match info.backend {
            Backend::Metal => "metal",
            Backend::Dx12 => "d3d12",
            _ => "vulkan",
        }),
    })
}

/// `wanted` is within what `describe` gave.
pub fn required_limits(adapter: &Adapter, wanted: &wmsm_limits) -> Limits {
    Limits {
        max_compute_workgroup_size_x: wanted.max_workgroup_size_x,
        max_compute_workgroup_size_y: wanted.max_workgroup_size_y,
        max_compute_workgroup_size_z: wanted.max_workgroup_size_z,
        max_compute_invocations_per_workgroup: wanted.max_invocations_per_workgroup,
        max_compute_workgroups_per_dimension: wanted.max_workgroups_per_dimension,
        max_compute_workgroup_storage_size: wanted.max_workgroup_storage_size,
        max_storage_buffers_per_shader_stage: wanted.max_storage_buffers_per_stage,
        max_uniform_buffer_binding_size: wanted.max_uniform_binding_size,
        max_storage_buffer_binding_size: wanted.max_storage_binding_size as u32,
        max_buffer_size: wanted.max_buffer_size,
        ..adapter.limits()
    }
}
