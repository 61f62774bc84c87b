name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# One run at a time for each branch, so that an older site never replaces a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: .ci/run
        env:
          CHROMIUM: google-chrome  # the runner has it, and Ubuntu's chromium is a stub for a snap
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v5
        with:
          name: notebooks
          path: _build/html/_sources

  # A repository opts in with the variable PUBLISH_SITE. Forks do not inherit variables.
  publish:
    needs: check
    if: github.ref == 'refs/heads/main' && vars.PUBLISH_SITE == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5

  # Colab and Binder open the readers' copies of the notebooks, from a branch of their own.
  notebooks:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: notebooks
      - name: Replace the branch, if _config.yml has the repository's address
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          grep -q sclib requirements.txt || exit 0
          gh auth setup-git
          git init --initial-branch=notebooks
          git add book/*.ipynb requirements.txt runtime.txt
          git -c user.name="The sclib developers" -c user.email= commit -m "Notebooks of $GITHUB_SHA"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" notebooks
