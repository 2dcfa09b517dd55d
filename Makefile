PYTHON ?= python3
VENV := $(CURDIR)/.venv
BIN := .venv/bin
NATIVE := Cargo.toml Cargo.lock python/clankie/practice.gba $(shell find crates -type f)

.PHONY: play build test lint format bench clean

## Plays the practice cartridge. Further options go in ARGS.
play: build
	$(BIN)/clankie play $(ARGS)

build: .venv/.built

# The Rust tests use the extension's profile, so that dependencies are compiled once.
test: build .venv/.group-test
	cargo test --release --workspace
	$(BIN)/pytest

lint: build .venv/.group-lint
	cargo fmt --all --check
	PYO3_PYTHON="$(VENV)/bin/python" cargo clippy --release --workspace --all-targets --all-features -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest clankie._core
	$(BIN)/lint-imports

format: .venv/.group-lint
	cargo fmt --all
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

bench: build .venv/.group-bench
	$(BIN)/pytest benches

clean:
	rm -rf .venv target dist python/clankie/_core*.so

# pip reads dependency groups from 25.1 on.
.venv/.created:
	$(PYTHON) -c 'import sys; sys.exit("Clankie needs Python 3.11 or newer: set PYTHON" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1' 'maturin>=1.9.4,<2'
	touch $@

.venv/.built: .venv/.created pyproject.toml $(NATIVE)
	env -u CONDA_PREFIX VIRTUAL_ENV="$(VENV)" $(BIN)/maturin develop --release
	touch $@

.venv/.group-%: .venv/.created pyproject.toml
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
