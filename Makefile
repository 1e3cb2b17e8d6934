PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test check install lock

run: install
	exec $(BIN)/hereabouts up --demo --port $(PORT)

test: check
	$(BIN)/pytest

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint requirements.lock --editable '.[dev]'
	touch $@

# Records what is installed in .venv. A local label such as torch's "+cpu" names a build that PyPI lacks.
lock:
	$(BIN)/python -m pip freeze --exclude-editable | grep -v -E '^(nvidia-|cuda-|triton)' | sed 's/+.*//' > requirements.lock
