PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# SymPy would forget its results after a thousand, and OpenBLAS's idle threads spin.
PYTEST := SYMPY_CACHE_SIZE=20000 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --dist loadfile

.PHONY: book serve lab quick test lint bench

book: $(INSTALLED)
	$(BIN)/pendule build

serve: $(INSTALLED)
	$(BIN)/pendule serve

lab: $(INSTALLED)
	$(BIN)/jupyter lab

quick: lint
	$(PYTEST) -n 2 -m "not slow" -q tests

# The build has just run every cell of the book, so nbval takes only two of its pages.
# Three workers keep two cores busy, for many tests wait: on a frame, a kernel or the network.
# In this order, the short notebooks even them out at the end.
test: book
	PENDULE_TEST_SITE="$(CURDIR)/_build/html" $(PYTEST) -n 3 --no-loadscope-reorder --nbval-lax \
		tests pendulum_lib pendule solutions exercises book/index.md book/pfd/exercice-02-disque.md

bench: book
	$(BIN)/python -m pip install --quiet --no-deps --only-binary heyoka --upgrade --target .venv/peers -r benchmarks/requirements.txt
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/bond_graphs.py
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/simulation.py
	$(BIN)/python benchmarks/widgets.py
	PYTHONPATH=.venv/peers $(BIN)/python benchmarks/page_python.py
	$(BIN)/python benchmarks/workshop.py
	$(BIN)/python benchmarks/stiff.py
	$(BIN)/python benchmarks/mechanisms.py
	$(BIN)/python benchmarks/questions.py
	$(BIN)/python benchmarks/build.py
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/desk.py
	$(BIN)/python benchmarks/likeness.py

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
	test -e $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python .ci/install.py
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
