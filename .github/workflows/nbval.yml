# Runs every cell of the book and of the assignments. If only the job with the newest packages fails, a release
# has broken a page, and a fresh install would show it.
name: Vérification des cellules

on:
  schedule:
    - cron: "23 4 * * 1" # Mondays, 04:23 UTC
  workflow_dispatch:

permissions:
  contents: read

jobs:
  nbval:
    name: Versions ${{ matrix.versions }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { versions: figées, python: "3.11", pins: --constraint requirements.txt, extras: "fast,teacher" }
          # Numba comes late to a new Python, and the pages must run without it too.
          - { versions: récentes, python: "3.x", pins: "", extras: teacher }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ${{ matrix.pins }} --editable ".[${{ matrix.extras }}]"
      - run: python -m pytest --nbval-lax book solutions exercises
