# Each target sets up its own environment in $(VENV).
# Python 3.11 brings Blender 4.5; `make test PYTHON=python3.13 VENV=.venv-5` brings Blender 5.3.
PYTHON ?= python3.11
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/ready
READERS := tests/outside/node_modules

.PHONY: demo test lint zip bench setup clean

demo: $(READY)
	$(BIN)/wire-rail demo build/demo

test: setup
	$(BIN)/pytest $(ARGS)

# mypy names the package after its folder, so it looks through a link with the right name.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p $(VENV)/typed && ln -sfn "$(CURDIR)" $(VENV)/typed/wire_rail
	MYPYPATH=$(VENV)/typed $(BIN)/mypy --package wire_rail

zip: EXTENSION = $(BIN)/python $(VENV)/lib/python*/site-packages/bpy/*/scripts/addons_core/bl_pkg/cli/blender_ext.py
zip: $(READY)
	$(BIN)/pip download --quiet --no-deps --dest wheels $$($(BIN)/pip freeze | grep -E '^(olefile|pyaaf2)==')
	rm -rf dist && mkdir dist
	$(EXTENSION) build --output-dir dist
	$(EXTENSION) validate dist/*.zip

bench: $(READY)
	$(BIN)/python -m wire_rail.benchmarks $(ARGS)

# Without npm, the tests that need the outside readers skip.
setup: $(READY) $(if $(shell command -v npm),$(READERS))

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --disable-pip-version-check --editable '.[test,dev]'
	touch $@

# vpx-js brings native modules for textures, which the tests neither build nor use.
$(READERS): tests/outside/package.json
	cd tests/outside && npm install --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@

clean:
	rm -rf .venv* build dist wheels *.egg-info $(READERS)
