PYTHON ?= python3
BIN := .venv/bin
# The whole terms are left to test-wheel.
PYTEST := $(BIN)/python -m pytest -n 3 --dist loadfile --no-loadscope-reorder --ignore tests/test_term.py --ignore tests/term

.PHONY: demo test test-slow test-wheel lint

demo: .venv/installed
	$(BIN)/gabarito demo $(ARGS)

test: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

# The tests that need a browser, PostgreSQL, stock nbgrader or several seconds.
test-slow: .venv/installed-dev
	$(PYTEST) -m slow $(ARGS)

# A whole term, against the wheel installed with no extras outside the checkout.
test-wheel: .venv/installed-dev
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	$(BIN)/uv build --quiet --wheel --python $(BIN)/python --out-dir "$$scratch" && \
	$(BIN)/uv venv --quiet --python $(BIN)/python "$$scratch/env" && \
	$(BIN)/uv pip install --quiet --python "$$scratch/env" --compile-bytecode "$$scratch"/*.whl && \
	GABARITO_COMMAND="$$scratch/env/bin/gabarito" $(BIN)/python -m pytest tests/test_term.py tests/term

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc

# The checkers of the site's scripts. Only `make lint` needs Node.js.
node_modules/installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit("Gabarito needs Python 3.11 or newer: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable '.[dev]'
	touch $@
