PYTHON ?= python3
BIN := .venv/bin
TORCH := $(shell grep '^torch==' requirements.txt)
# With no GPU, TORCH_INDEX=https://download.pytorch.org/whl/cpu is far the smaller download.
TORCH_INDEX ?=

.PHONY: run desk test lint bench gpu-check

run: .venv/installed
	$(BIN)/rumorcore app $(ARGS)

desk: .venv/installed
	$(BIN)/rumorcore app --desk "$(or $(DESK),$$($(BIN)/rumorcore desk path))" $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

gpu-check: .venv/installed
	$(BIN)/python -m benchmarks.gpu_check $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install $(TORCH) $(if $(TORCH_INDEX),--index-url "$(TORCH_INDEX)")
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install -e ".[$*]"
	touch $@
