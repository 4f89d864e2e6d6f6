VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALLED := .venv/installed
IS_RIGHT := -c 'import sys; sys.exit(not sys.version.startswith("$(VERSION)."))' 2>/dev/null

.PHONY: run ui test lint install venv

run: $(INSTALLED)
	$(BIN)/bengali-kg run

ui: $(INSTALLED)
	$(BIN)/bengali-kg ui

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo
	PYTHONHASHSEED=0 $(BIN)/mypy  # some of its inferences vary with the seed

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt .python-version | venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# An environment of another Python is replaced.
venv:
	@$(BIN)/python $(IS_RIGHT) || $(PYTHON) $(IS_RIGHT) || { echo >&2 \
	  'Dagster needs Python $(VERSION). Get it with `uv python install $(VERSION)`, or name yours: make PYTHON=/path/to/python'; exit 1; }
	@$(BIN)/python $(IS_RIGHT) || $(PYTHON) -m venv --clear .venv
