//! The Proxmox roles' guards, without a cluster: what the vendors' programs answer, and the verdict that must follow.

#![cfg(test)]

mod checker;
mod cluster;
mod node;
mod partitions;
mod storage;
