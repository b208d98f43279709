GRID ?= p1800
TRIALS ?= 300
BIN := .venv/bin
INSTALL := sh scripts/install
EXTRAS := cluster contextual graphs languages reports spacy

.PHONY: sweep search dashboard paper leaderboard data test lint reference bench $(EXTRAS)

sweep:
	@$(INSTALL)
	@$(BIN)/wsd sweep $(GRID) $(ARGS)

search:
	@$(INSTALL)
	@$(BIN)/wsd sweep search --trials $(TRIALS) $(ARGS)

data:
	@$(INSTALL)
	@$(BIN)/wsd data fetch $(ARGS)

dashboard paper: reports
	@$(BIN)/wsd $@ $(ARGS)

leaderboard: graphs
	@$(BIN)/wsd leaderboard $(ARGS)

test:
	@$(INSTALL) dev graphs
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint:
	@$(INSTALL) dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference:
	@$(INSTALL)
	$(BIN)/python scripts/reference.py > docs/reference.md

bench:
	@$(INSTALL) bench graphs
	@$(BIN)/python -m tests.benchmarks $(ARGS)

$(EXTRAS):
	@$(INSTALL) $@
