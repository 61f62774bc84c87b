PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
TOOLS := PYTHONPATH=book/_tools:book/_ext $(BIN)/python
# git appends the file's name. Without .venv, it shows the JSON as before.
NOTEBOOK_AS_TEXT := show() { $(BIN)/jupytext --from ipynb --to md:myst --output - <"$$1" \
	2>/dev/null || cat "$$1"; }; show

# The matrices are small, so a second BLAS thread only competes with the other test worker.
export OPENBLAS_NUM_THREADS ?= 1
# This puts the kernel of .venv before any of the user's that is also called python3.
export JUPYTER_PREFER_ENV_PATH := 1
COURSE ?= homework

.PHONY: book notebooks chapter handouts slides homework marks lab pdf test quick lint \
	try-install mutants bench readable-diffs clean

# --all reads every page again, so that a warning fails each build and not only the first.
book: notebooks
	$(BIN)/jupyter-book build . --all -W --keep-going -n

notebooks: $(VENV)/.installed
	$(TOOLS) -m run_notebooks

chapter: $(VENV)/.installed
	$(TOOLS) -m build_chapter $(N)

handouts: $(VENV)/.installed
	$(TOOLS) -m handouts_builder . handouts

slides: notebooks
	$(TOOLS) -m slides . _build/slides

homework: $(VENV)/.installed
	$(TOOLS) -m homework write $(COURSE) --seed "$(SEED)"

marks: $(VENV)/.installed
	$(TOOLS) -m homework mark $(COURSE) "$(WEEK)"

lab: book
	$(TOOLS) -m copies . lab $(LABFLAGS)

# Needs TeX, so only the weekly workflow runs it.
pdf: notebooks
	$(BIN)/python book/_tools/build_pdf.py

test: lint
	$(BIN)/mypy
	$(TOOLS) -m run_notebooks tests

quick: lint
	$(BIN)/pytest tests -m "not slow" -q -n 2 --dist loadscope

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

try-install:
	.ci/try-install

# Takes minutes, so only the weekly workflow runs it.
mutants: $(VENV)/.installed
	PYTHONPATH=tests:book/_ext:book/_tools $(BIN)/python -m mutants $(MUTANTFLAGS)

bench: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet -r tests/benchmarks/requirements.txt
	$(BIN)/python tests/benchmarks/dictionaries.py
	$(BIN)/python tests/benchmarks/operators.py
	$(BIN)/python tests/benchmarks/scale.py
	$(BIN)/python tests/benchmarks/waiting.py
	$(BIN)/python tests/benchmarks/restoring.py

# A download without git has nothing to diff.
readable-diffs:
	@test ! -e .git || git config diff.notebook.textconv '$(NOTEBOOK_AS_TEXT)'

clean:
	rm -rf _build
	find sclib -name '*.nb[ic]' -delete

$(VENV)/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"sclib needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@# Matplotlib reports building its font cache on stderr, which would fail a notebook.
	$(BIN)/python -c 'import matplotlib.font_manager'
	$(MAKE) --no-print-directory readable-diffs
	touch $@
