//! Templates, against the answers that `record.yaml` took from Ansible.

mod recorded;
mod support;
