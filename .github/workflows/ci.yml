name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  versions:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        include:
          - { target: colab, python: "3.13" }
          - { target: lowest, python: "3.11" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make ${{ matrix.target }}

  without-r:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install in a virtual environment, with no compiler
        run: |
          python -m venv env
          python=$(ls env/bin/python env/Scripts/python.exe 2>/dev/null || true)
          echo "VENV_PYTHON=$python" >>"$GITHUB_ENV"
          "$python" -m pip install --only-binary :all: . pytest hypothesis
      - run: '"$VENV_PYTHON" .ci/smoke.py'
