# What is too slow for every push, and what can break without one.
name: Weekly

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  OPENBLAS_NUM_THREADS: 1

jobs:
  mutants:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make book
      - run: make mutants

  pdf:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: |
          sudo apt-get update
          python book/_tools/pdf_requirements.py | xargs sudo apt-get install -y --no-install-recommends
      - run: make pdf
      - uses: actions/upload-artifact@v5
        with:
          name: pdf
          path: _build/sclib.pdf

  newest:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: .ci/try-install --newest
      - name: Run the tests with the newest libraries, and the pinned tools
        run: |
          grep -E '^(jupyter|ipykernel|markdown|myst|nb|playwright|py|ruff|sphinx)' requirements.txt >tools.txt
          pip install -e ".[book,dask,lab]" -r tools.txt
          PYTHONPATH=book/_tools python -m run_notebooks tests

  macos:
    runs-on: macos-15
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make book
      - run: make test

  windows:
    runs-on: windows-2025
    timeout-minutes: 150
    env:
      PYTHONPATH: book/_tools
      PYTHONUTF8: 1
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -r requirements.txt
      - run: python -c "import matplotlib.font_manager"
      - run: python -m run_notebooks
      - run: jupyter-book build . --all -W --keep-going -n
      - run: python -m run_notebooks tests
