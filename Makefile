# docs/testing.md describes these targets.

TARGET := $(or $(CARGO_TARGET_DIR),target)
# A folder with bin/ansible-playbook. The default one is installed when it is first needed.
REFERENCE ?= $(TARGET)/reference
# The binary that `make bench` times. The default one is built.
CONVERGE ?= $(TARGET)/release/converge

.PHONY: test test-vm lint demo record bench dist $(TARGET)/release/converge

test:
	tests/lab/lab image
	CONVERGE_LAB=1 cargo test --locked --no-fail-fast

test-vm:
	CONVERGE_VM=1 cargo test --locked --no-fail-fast --test modules --test lab vm-

lint:
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	{ git ls-files '*.sh'; git grep -lE '^#!.*[/ ](ba)?sh$$' -- .ci scripts starter tests/lab/lab; } \
		| xargs shellcheck --external-sources

demo:
	cargo build --locked --bin converge
	scripts/demo $(TARGET)/debug/converge

record: $(REFERENCE)/bin/ansible-playbook
	RECORD_WITH=$< cargo run --locked -p converge-test-support -- $(CASES)

bench: $(CONVERGE) $(REFERENCE)/bin/ansible-playbook
	scripts/bench $(CONVERGE) $(REFERENCE) $(ROUNDS)

# Naming the target keeps the flag away from macros and build scripts, which cannot be static.
dist: HOST_TRIPLE = $(shell rustc --print host-tuple)
dist:
	RUSTFLAGS='-C target-feature=+crt-static' cargo build --locked --release --target $(HOST_TRIPLE) --bin converge
	scripts/package $(TARGET)/$(HOST_TRIPLE)/release/converge $(TARGET)/dist

$(TARGET)/release/converge:
	cargo build --locked --release --bin converge

$(TARGET)/reference/bin/ansible-playbook: scripts/reference-requirements.txt
	scripts/install-reference $(TARGET)/reference
