PYTHON ?= python3
GRID ?= p1800
TRIALS ?= 300
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: sweep search dashboard paper leaderboard data test lint bench contextual

sweep: .venv/.base
	@$(BIN)/wsd sweep $(GRID) $(ARGS)

search: .venv/.base
	@$(BIN)/wsd sweep search --trials $(TRIALS) $(ARGS)

dashboard paper leaderboard: .venv/.base
	@$(BIN)/wsd $@ $(ARGS)

data: .venv/.base
	@$(BIN)/wsd data fetch $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.bench
	@$(BIN)/python -m tests.benchmarks $(ARGS)

contextual: .venv/.contextual

.venv/.base: pyproject.toml constraints.txt
	@echo "Installing into .venv ..." >&2
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@$(INSTALL) --editable . >&2
	@touch $@

.venv/.dev .venv/.bench .venv/.contextual: .venv/.%: .venv/.base
	@echo "Installing the extra $* ..." >&2
	@$(INSTALL) --editable ".[$*]" >&2
	@touch $@
