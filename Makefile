PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
SOURCES := $(shell find sclib -name '*.py')

# The matrices are small, so a second BLAS thread only competes with the other test worker.
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: book handouts lab pdf test mutants bench clean

# --all reads every page again, so that a warning fails each build and not only the first.
# Notebooks whose code has not changed still come from the cache.
book: _build/.caches-match-sources
	$(BIN)/jupyter-book build . --all -W --keep-going -n

handouts: $(VENV)/.installed
	PYTHONPATH=book/_tools $(BIN)/python -m handouts_builder . handouts

# The variable puts the kernel of .venv before any of the user's that is also called python3.
lab: _build/.caches-match-sources
	JUPYTER_PREFER_ENV_PATH=1 $(BIN)/jupyter lab --notebook-dir=. book/index.ipynb $(LABFLAGS)

# Needs TeX, so neither `test` nor CI runs it.
pdf: _build/.caches-match-sources
	$(BIN)/python book/_tools/build_pdf.py

# Notebooks and unit tests share one run, so that a failure in one hides nothing in the other.
test: _build/.caches-match-sources
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --nbval-lax --nbval-current-env -n 2 --dist loadscope

# Takes minutes, so neither `test` nor CI runs it.
mutants: _build/.caches-match-sources
	PYTHONPATH=tests $(BIN)/python -m mutants $(MUTANTFLAGS)

bench: _build/.caches-match-sources
	$(BIN)/python -m pip install --quiet -r tests/benchmarks/requirements.txt
	$(BIN)/python tests/benchmarks/dictionaries.py
	$(BIN)/python tests/benchmarks/operators.py
	$(BIN)/python tests/benchmarks/scale.py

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
	touch $@

# Neither the notebook cache nor Numba's notices every edit to the library.
_build/.caches-match-sources: $(VENV)/.installed $(SOURCES)
	$(MAKE) --no-print-directory clean
	mkdir -p _build
	touch $@
