PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test test-core test-translators test-fast test-engines test-rehearsal test-wheel lint

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: $(INSTALLED)
	$(BIN)/neint compare --methods factors,inline,tagreplace,hybrid

# In two parts, so that `make --jobs=2` can even out the work of two cores.
test: test-core test-translators

TRANSLATORS := families init joint_model real_translators serve

test-core: $(INSTALLED)
	$(BIN)/pytest $(TRANSLATORS:%=--ignore=tests/test_%.py)

test-translators: $(INSTALLED)
	$(BIN)/pytest $(TRANSLATORS:%=tests/test_%.py)

FAST := corpus dictionary_formats hybrid languages matching methods mining name_lists text

test-fast: $(INSTALLED)
	$(BIN)/pytest -m "not languages" $(FAST:%=tests/test_%.py)

test-engines: $(INSTALLED)
	$(BIN)/pytest -m engines

test-rehearsal: $(INSTALLED)
	$(BIN)/pytest -m rehearsal

test-wheel: $(INSTALLED)
	$(BIN)/pytest -m wheel

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
