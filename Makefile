# docs/testing.md describes these targets, and playbooks/fleet.mk has those for the fleet.

BUILD := $(or $(CARGO_TARGET_DIR),target)
# A folder with bin/ansible-playbook, as an absolute path. The default one is installed when it is first needed.
REFERENCE ?= $(abspath $(BUILD))/reference
export REFERENCE
# The same for a folder with the programs of scripts/slow-test-programs.txt, which micromamba installs.
PROGRAMS ?= $(abspath $(BUILD))/programs
export PROGRAMS
# The same for a Python environment with scripts/tool-requirements.txt.
TOOLS ?= $(abspath $(BUILD))/tools
export TOOLS
# The same for a folder that scripts/install-volant has filled.
VOLANT ?= $(abspath $(BUILD))/volant
# The binary that `make bench` times and the fleet's targets run. The default one is built.
CONVERGE ?= $(BUILD)/release/converge

# Lab tests wait much of the time.
AT_ONCE ?= 4

.PHONY: prepare-tests test test-vm test-slow lint demo record record-salt bench fuzz dist $(BUILD)/release/converge

prepare-tests:
	scripts/prepare-tests

test: prepare-tests $(REFERENCE)/bin/ansible-playbook
	tests/lab/lab image
	CONVERGE_LAB=1 cargo test --locked --no-fail-fast -- --test-threads $(AT_ONCE)

test-vm: prepare-tests
	CONVERGE_VM=1 cargo test --locked --no-fail-fast --test modules --test lab vm

test-slow: test-vm $(PROGRAMS)/bin/traefik $(TOOLS)/bin/molecule $(REFERENCE)/bin/ansible-playbook
	CONVERGE_SLOW=1 cargo test --locked --no-fail-fast --test modules --test lab --test salt --test parity slow
	CONVERGE_HELPER=false CONVERGE_LAB=1 CONVERGE_SLOW=1 cargo test --locked --no-fail-fast --test modules -- --test-threads $(AT_ONCE)
	CONVERGE_HELPER=false CONVERGE_SLOW=1 cargo test --locked --test lab slow_faults_at_200

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	ruff check
	ruff format --check
	mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy $$(git ls-files 'engine/*.py' 'modules/*.py')
	{ git ls-files '*.sh'; git grep -lE '^#!.*[/ ](ba)?sh$$' -- .ci scripts starter tests/lab/lab; } \
		| xargs shellcheck --external-sources

demo:
	cargo build --locked --bin converge
	scripts/demo $(BUILD)/debug/converge

record: $(REFERENCE)/bin/ansible-playbook
	RECORD_WITH=$< cargo run --locked -p converge-test-support --example record -- $(CASES)

record-salt: $(REFERENCE)/bin/ansible-playbook
	RECORD_WITH=$(REFERENCE)/bin/salt-call cargo test --locked --test salt -- $(CASES)

# The peers are compiled first, so that no timed run pays for that.
bench: $(CONVERGE) $(REFERENCE)/bin/ansible-playbook $(VOLANT)/bin/volant
	-$(REFERENCE)/bin/python3 -m compileall -qq -j 0 -x ansible_collections $(REFERENCE)/lib
	cargo run --locked -p converge-test-support --example bench -- $(CONVERGE) $(REFERENCE) $(VOLANT) $(BUILD)/bench $(PARTS)

fuzz:
	scripts/fuzz $(or $(SECONDS_EACH),600) $(PARSERS)

# Naming the target keeps the flag away from macros and build scripts, which cannot be static.
dist: HOST_TRIPLE = $(shell rustc --print host-tuple)
dist:
	RUSTFLAGS='-C target-feature=+crt-static' cargo build --locked --release --target $(HOST_TRIPLE) --bin converge
	scripts/package $(BUILD)/$(HOST_TRIPLE)/release/converge $(BUILD)/dist

$(BUILD)/release/converge:
	cargo build --locked --release --bin converge

$(abspath $(BUILD))/reference/bin/ansible-playbook: scripts/reference-requirements.txt
	scripts/install-reference $(BUILD)/reference

$(abspath $(BUILD))/volant/bin/volant: scripts/install-volant | $(REFERENCE)/bin/ansible-playbook
	scripts/install-volant $(abspath $(BUILD))/volant $(REFERENCE)/bin/python3

$(abspath $(BUILD))/tools/bin/molecule: scripts/tool-requirements.txt | $(REFERENCE)/bin/ansible-playbook
	$(REFERENCE)/bin/python3 -m venv $(BUILD)/tools
	$(BUILD)/tools/bin/pip install --quiet --requirement $<
	touch $@

$(abspath $(BUILD))/programs/bin/traefik: scripts/slow-test-programs.txt
	micromamba create --yes --prefix $(abspath $(BUILD))/programs --channel conda-forge --file $<
	touch $@

include playbooks/fleet.mk
$(FLEET_TARGETS): $(filter $(BUILD)/release/converge,$(CONVERGE))
