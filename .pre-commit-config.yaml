# After `make setup`: .venv/bin/pre-commit install
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff and mypy
        entry: make lint
        language: system
        types: [python]
        pass_filenames: false
      - id: release
        name: notebooks/ is up to date and leaks nothing
        entry: .venv/bin/autograder release --check
        language: system
        files: ^(solutions|notebooks|mlcourse|autograder/(assignment|release))/
        pass_filenames: false
