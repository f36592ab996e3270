//! Settings, inventory, playbooks and roles, loaded into typed plays.
