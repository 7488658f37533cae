PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test test-browsers lint

play: .venv/.play
	@$(BIN)/solo

test: .venv/.dev
	@$(BIN)/python -m compileall -q ai campaigns solo
	$(BIN)/python -m pytest -q -n auto --ignore-glob='*_in_browser.py'

# Needs Debian's chromium-headless-shell, webkit2gtk-driver, firefox-esr and xvfb.
test-browsers: .venv/.dev
	$(BIN)/python -m pytest -q -n auto tests/solo/*/*_in_browser.py
	$(BIN)/python -m pytest -q tests/solo/web/other_browsers.py

lint: .venv/.dev node_modules/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0 .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Solo needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.play: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/.play

node_modules/.lint: package.json
	@command -v npm >/dev/null || { echo "Linting the JavaScript needs Node.js 18.18 or later, with npm. Install them and try again."; exit 1; }
	npm install --silent --no-audit --no-fund
	@touch $@
