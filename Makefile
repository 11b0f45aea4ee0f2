PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: book serve lab quick test lint bench

book: $(INSTALLED)
	$(BIN)/pendule build

serve: $(INSTALLED)
	$(BIN)/pendule serve

lab: $(INSTALLED)
	$(BIN)/jupyter lab

quick: lint
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not slow" -q tests

# In this order, the long files start first and the short notebooks even out the workers at the end.
test: book
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder --nbval-lax tests pendulum_lib pendule book solutions exercises

bench: book
	$(BIN)/python -m pip install --quiet --no-deps --only-binary heyoka --upgrade --target .venv/peers -r benchmarks/requirements.txt
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/bond_graphs.py
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/simulation.py
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/widgets.py
	$(BIN)/python benchmarks/stiff.py
	$(BIN)/python benchmarks/mechanisms.py
	$(BIN)/python benchmarks/questions.py
	$(BIN)/python benchmarks/build.py
	$(BIN)/python benchmarks/grading.py

lint: $(INSTALLED) node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python .ci/lint_pages.py
	.ci/lint_workflows
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	npm run --silent check

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
	$(BIN)/python .ci/install.py
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
