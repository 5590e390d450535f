PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
JS_READY := node_modules/.ready
PACKAGES := cdp_driver som vision journal guides
FINDS_BROWSER := $(BIN)/python -c 'from cdp_driver.browser.find import find_browser; find_browser()' 2>/dev/null

# $(call install,PACKAGES[,BREW_FORMULA]): with apt where that needs no password, else name the one command to run.
install = as=$$([ "$$(id -u)" = 0 ] || echo sudo -n); \
	command -v apt-get >/dev/null && $$as apt-get update -qq && \
	$$as env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(1) >/dev/null || \
	{ echo "Run this, then make again: $(if $(filter Darwin,$(shell uname)),brew install $(or $(2),--cask google-chrome),sudo apt-get install $(1))" >&2; exit 1; }

.PHONY: demo test lint lint-js manual test-ollama test-ntfy bench soak ready

demo: ready
	@$(BIN)/python -m guides.demo

# Some tests compare the two kinds of Chromium, one runs the manual's recipe for GNU parallel, and some need a screen.
# Many wait for a page, so one more worker than there are processors keeps those busy.
test: ready
	@{ command -v chromium-headless-shell && command -v chromium && command -v parallel && command -v Xvfb && command -v xdotool && command -v certutil; } >/dev/null || \
		{ $(call install,chromium-headless-shell chromium chromium-sandbox parallel xvfb xdotool libnss3-tools); }
	$(BIN)/python -m pytest -q -n $$(($$(getconf _NPROCESSORS_ONLN) + 1)) --dist worksteal

lint: $(READY) lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: $(JS_READY)
	node_modules/.bin/biome check --error-on-warnings --no-errors-on-unmatched
	node_modules/.bin/tsc

manual: ready
	$(BIN)/python -m cdp_driver.cli.manual build/manual

test-ollama: ready
	tests/ollama/run

test-ntfy: ready
	tests/ntfy/run

bench: ready
	$(BIN)/python -m tests.bench $(PARTS)

soak: ready
	$(BIN)/python -m tests.bench.soak

# Compiled here, as an installed wheel would be: where Python may not write bytecode, every call would compile anew.
ready: $(READY)
	@$(FINDS_BROWSER) || { $(call install,chromium-headless-shell chromium-sandbox fonts-liberation); }
	@$(BIN)/python -m compileall -q $(PACKAGES)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e '.[dev]'
	touch $@

$(JS_READY): package-lock.json
	@{ command -v node && command -v npm; } >/dev/null || { $(call install,nodejs npm,node); }
	npm ci --no-audit --no-fund
	touch $@
