//! Kubernetes, through the host's `kubectl` and `helm`.

mod api;
mod helm;
mod hidden;
mod k8s;
mod k8s_info;
mod object;
mod tool;
mod wait;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<helm::Helm>(),
        declare::<helm::Repository>(),
        declare::<k8s::K8s>(),
        declare::<k8s_info::K8sInfo>(),
    ]
}
