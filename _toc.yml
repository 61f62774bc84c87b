format: jb-book
root: book/index
parts:
  - caption: Before you begin
    chapters:
      - file: book/refresher
      - file: book/notation
      - file: book/reference/syllabus
      - file: book/reference/teaching
  - caption: Foundations
    numbered: 2
    chapters:
      - file: book/01-representations
      - file: book/02-finite-classes-vc
      - file: book/03-sgd-excess-error
  - caption: Tools
    numbered: 2
    chapters:
      - file: book/04-concentration
      - file: book/05-covering-numbers
      - file: book/06-complexities
  - caption: Two frameworks
    numbered: 2
    chapters:
      - file: book/07-hoeffding-covering
      - file: book/08-mcdiarmid-rademacher
      - file: book/09-dictionary-penalties
      - file: book/10-dictionary-bounds
  - caption: Case studies
    numbered: 2
    chapters:
      - file: book/11-pca
      - file: book/12-analysis-operators
      - file: book/13-separable-operators
      - file: book/14-supervised-dictionaries
  - caption: Experiments
    numbered: 2
    chapters:
      - file: book/15-geometric-sgd
      - file: book/16-operator-recovery
  - caption: Beyond the thesis
    numbered: 2
    chapters:
      - file: book/17-contraction-and-chaining
      - file: book/18-variance-and-covariance
      - file: book/19-smoothing
      - file: book/20-lower-bounds-and-fast-rates
  - caption: In practice
    numbered: 2
    chapters:
      - file: book/21-your-own-model
      - file: book/22-how-many-samples
      - file: book/23-restoring-images
  - caption: Reference
    chapters:
      - file: book/reference/glossary
      - file: book/reference/calculator
      - file: book/reference/ledger
      - file: book/reference/errata
      - file: book/reference/library
      - file: book/reference/extending
      - file: book/reference/api
      - file: book/reference/command-line
      - file: book/reference/sweeps
      - file: book/reference/performance
      - file: book/reference/contributing
      - file: book/reference/checks
      - file: book/reference/testing
      - file: book/reference/bibliography
