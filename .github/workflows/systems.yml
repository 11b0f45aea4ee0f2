# Installs with the lines of the teacher's guide, and so with the newest packages, then grades the made-up class.
name: Windows et macOS

on:
  schedule:
    - cron: "53 4 * * 1" # Mondays, 04:53 UTC
  workflow_dispatch:

permissions:
  contents: read

jobs:
  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # A script has no prompt for `cmd /k` to leave open: `call` activates in its place.
      - shell: cmd
        run: |
          py -m venv .venv || exit /b 1
          call .venv\Scripts\activate.bat
          pip install --only-binary :all: -e ".[lab,book,teacher]" || exit /b 1
          python .ci/try_commands.py

  macos:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-latest, macos-15-intel]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - shell: zsh -e {0}
        run: |
          python3 -m venv .venv
          source .venv/bin/activate
          pip install --only-binary :all: -e ".[lab,book,teacher]"
          python .ci/try_commands.py
