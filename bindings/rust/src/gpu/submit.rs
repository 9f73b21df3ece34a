//! From a list of commands to one submission.

use std::iter;
use std::time::Instant;

use super::device::Device;
use super::fault::{self, Fault, Step};
use super::kernel::{Compiled, PARAMS_SIZE};
use crate::sys::seam::{command, Bindings, Handle, COMMAND_CLEAR, COMMAND_DISPATCH};

#[derive(PartialEq, Eq, Hash)]
pub struct BindGroupKey {
    pub kernel: Handle,
    params: Handle,
    buffers: Bindings,
}

impl BindGroupKey {
    pub fn binds(&self, buffer: Handle) -> bool {
        self.params == buffer || self.buffers.contains(&buffer)
    }
}

impl Device {
    fn compiled(&self, kernel: Handle) -> Step<&Compiled> {
        let outcome = self.kernels[&kernel].outcome.as_ref();
        outcome
            .map_err(|_| Fault::device("the GPU failed", "a kernel was used before it was ready"))
    }

    fn bind_group(&mut self, dispatch: &command) -> Step<wgpu::BindGroup> {
        let key = BindGroupKey {
            kernel: dispatch.kernel,
            params: dispatch.params,
            buffers: dispatch.buffers,
        };
        if let Some(group) = self.bind_groups.get(&key) {
            return Ok(group.clone());
        }
        let kernel = self.compiled(key.kernel)?;
        let bound = iter::once(&key.params).chain(&key.buffers[..kernel.storage_count]);
        let entry = |(binding, handle)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.buffers[handle].raw,
                offset: 0,
                size: PARAMS_SIZE.filter(|_| binding == 0),
            }),
        };
        let group = self.gpu.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &kernel.layout,
            entries: &(0..).zip(bound).map(entry).collect::<Vec<_>>(),
        });
        fault::check()?;
        self.bind_groups.insert(key, group.clone());
        Ok(group)
    }

    fn record_pass(&mut self, encoder: &mut wgpu::CommandEncoder, dispatches: &[command]) -> Step {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for dispatch in dispatches.iter().filter(|each| !each.grid.contains(&0)) {
            let [x, y, z] = dispatch.grid;
            pass.set_pipeline(&self.compiled(dispatch.kernel)?.pipeline);
            pass.set_bind_group(0, &self.bind_group(dispatch)?, &[dispatch.params_offset]);
            pass.dispatch_workgroups(x, y, z);
        }
        Ok(())
    }

    fn record_transfer(&self, encoder: &mut wgpu::CommandEncoder, transfer: &command) {
        let buffer = |i: usize| &self.buffers[&transfer.buffers[i]].raw;
        let [from, to] = transfer.offsets;
        match transfer.kind {
            COMMAND_CLEAR => encoder.clear_buffer(buffer(0), from, Some(transfer.bytes)),
            _ => encoder.copy_buffer_to_buffer(buffer(0), from, buffer(1), to, transfer.bytes),
        }
    }

    pub fn submit(&mut self, commands: &[command]) -> Step {
        let mut encoder = self.gpu.create_command_encoder(&Default::default());
        let is_dispatch = |command: &command| command.kind == COMMAND_DISPATCH;
        for run in commands.chunk_by(|a, b| is_dispatch(a) && is_dispatch(b)) {
            if is_dispatch(&run[0]) {
                self.record_pass(&mut encoder, run)?;
            } else if run[0].bytes > 0 {
                self.record_transfer(&mut encoder, &run[0]);
            }
        }
        let work = encoder.finish();
        fault::check()?;

        let index = self.queue.submit([work]);
        self.submitted_at = Instant::now();
        for handle in commands.iter().flat_map(|command| &command.buffers) {
            if let Some(buffer) = self.buffers.get_mut(handle) {
                buffer.last_use = Some(index.clone());
            }
        }
        Ok(())
    }
}
