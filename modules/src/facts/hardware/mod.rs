//! Facts about processors, memory, firmware and storage.

mod adapters;
mod devices;
mod firmware;
mod lvm;
mod memory;
mod mounts;
mod processor;

use super::collector::Collector;

pub const COLLECTORS: &[Collector] = &[
    processor::PROCESSOR,
    memory::MEMORY,
    memory::UPTIME,
    firmware::FIRMWARE,
    devices::DEVICES,
    lvm::LVM,
    mounts::MOUNTS,
    adapters::FIBRE_CHANNEL,
    adapters::ISCSI,
    adapters::NVME,
];
