PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run ui test lint install

run: $(INSTALLED)
	$(BIN)/bengali-kg run

ui: $(INSTALLED)
	$(BIN)/bengali-kg ui

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PYTHONHASHSEED=0 $(BIN)/mypy  # some of its inferences vary with the seed

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
