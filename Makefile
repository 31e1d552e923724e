PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := $(VENV)/.installed
JS_TOOLS := tests/lint/node_modules/.bin
JS := engine/agentic_evals/browser/js engine/agentic_evals/reports/html/report.js \
	$(wildcard engine/agentic_evals/*/*/*.mjs engine/agentic_evals/processes/node/*.js) \
	tests/lint/eslint.config.js tests/mcp/client.mjs
TEST_APP := tests/sites/dist/orders_app.js

.PHONY: demo test test-slow test-tools stress pin test-model lint format setup screenshots docs lock

demo: setup
	$(BIN)/agentic-evals tui --demo

test: lint test-tools
	$(BIN)/pytest -n 3 -m "not slow and not stress"

test-slow: test-tools
	$(BIN)/pytest -n 3 -m "slow and not stress"

test-tools: setup $(TEST_APP)
	$(BIN)/agentic-evals doctor --install
	$(BIN)/python -m compileall -q -x starter engine tui

stress: setup
	$(BIN)/pytest -n 2 -m stress -o faulthandler_timeout=0

pin: $(INSTALLED)
	$(BIN)/python -m tests.compat.surface

test-model: setup
	$(BIN)/pytest -rA -o faulthandler_timeout=0 tests/llm/test_real_model.py

lint: $(INSTALLED) $(JS_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(JS_TOOLS)/eslint --config tests/lint/eslint.config.js $(JS)
	$(JS_TOOLS)/prettier --print-width 100 --check $(JS)
	$(JS_TOOLS)/tsc --project tests/lint

format: $(INSTALLED) $(JS_TOOLS)
	$(BIN)/ruff format .
	$(JS_TOOLS)/prettier --print-width 100 --log-level warn --write $(JS)

setup: $(INSTALLED)
	@$(BIN)/python -m agentic_evals.cli.bootstrap

screenshots: setup
	$(BIN)/python -m screenshots.generate

docs: $(INSTALLED)
	$(BIN)/python -m docs.make_rules
	$(BIN)/python -m docs.make_tools

lock: $(INSTALLED)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--generate-hashes --quiet --custom-compile-command "make lock" -o requirements.lock
	for folder in engine/agentic_evals/processes/node tests/sites tests/lint; do \
		npm install --prefix $$folder --package-lock-only --ignore-scripts \
			--omit-lockfile-registry-resolved || exit; \
	done

$(JS_TOOLS): tests/lint/package-lock.json
	cd tests/lint && npm ci --silent --ignore-scripts --no-audit --no-fund

$(TEST_APP): tests/sites/package-lock.json $(wildcard tests/sites/*/app.jsx)
	cd tests/sites && npm ci --silent --ignore-scripts --no-audit --no-fund && npm run --silent build

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or newer is needed. Name one: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -m venv $(VENV) || \
		{ [ "$$(id -u)" = 0 ] && apt-get update && apt-get install -y python3-venv && \
		  $(PYTHON) -m venv $(VENV); } || \
		{ echo "Python's venv module is missing. Run: sudo apt-get install python3-venv"; exit 1; }
	$(BIN)/python -m pip install --quiet --no-deps --require-hashes -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@
