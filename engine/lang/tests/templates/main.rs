//! Templates: against the answers that `record.yaml` took from Ansible, and where Ansible has none.

mod diagnostics;
mod legacy;
mod limits;
mod recorded;
mod scopes;
mod support;
