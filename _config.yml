title: How much data does a sparse representation need?
author: the sclib developers
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "_build", "build", "handouts", "homework", "lab", "sclib", "tests", "**.ipynb_checkpoints"]
bibtex_bibfiles: [book/references.bib]

# With the address of your repository on GitHub, the site gains buttons for Colab and Binder.
repository:
  url: ""

execute:
  execute_notebooks: cache
  cache: _build/.jupyter_cache  # book/_tools/run_notebooks fills it
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

html:
  use_multitoc_numbering: true
  extra_footer: <p>We worked from a text extraction of our sources, so a misprint that we report may be ours.</p>

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents: {targetname: sclib.tex}

sphinx:
  recursive_update: true
  extra_extensions: [sphinx_proof, sphinx_exercise, sphinx-mathjax-offline]
  local_extensions:
    ledger: book/_ext
    calculator: book/_ext
    chapter_numbers: book/_ext
    copies.downloads: book/_tools
    diagrams: book/_ext
    lookup: book/_ext
    sliders: book/_ext
    teaching: book/_ext
    api_page: book/_ext
    moved_pages: book/_ext
    printing: book/_ext
    without_thebe: book/_ext
  config:
    bibtex_reference_style: author_year
    copybutton_exclude: ".linenos, .gp, .go"  # copy an example without its prompts and output
    exercise_style: solution_follow_exercise  # a link in the title would break its fold button
    html_context: {default_mode: auto}  # unset, the theme logs an error
    html_static_path: [book/_static]
    html_css_files: [book.css, questions.css]
    html_js_files: [[reading.js, {defer: defer}]]
    html_theme_options:
      navbar_persistent: []  # otherwise the menu button is dead on a phone
    mathjax3_config:
      tex:
        packages: {"[-]": [noundefined]}  # an unknown macro must show as an error
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_render_markdown_format: myst  # so that a cell can write a table with formulas
    # One counter for all statements, so that their numbers run in the order of the page.
    prf_realtyp_to_countertyp:
      algorithm: theorem
      assumption: theorem
      corollary: theorem
      definition: theorem
      example: theorem
      lemma: theorem
      proposition: theorem
      remark: theorem
    smartquotes: false
