PYTHON ?= python3
LESSON ?= 03
OUT ?= graded
BIN := .venv/bin

.PHONY: help setup demo test lint lab release grade bench pins

help: ## Show this text
	@sed -n 's/^\([a-z]*\):.*## /\1:/p' Makefile | awk -F: '{printf "  make %-8s %s\n", $$1, $$2}'

setup: .venv/.ready ## Build .venv from the pinned versions (Python 3.11 or later)

.venv/.ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or later. Try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@

demo: setup ## Grade a synthetic class into demo/
	$(BIN)/autograder demo $(LESSON)

lint: setup ## Run ruff and mypy
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test: lint ## Run every check
	$(BIN)/autograder release --check
	$(BIN)/autograder audit
	$(BIN)/pytest -n auto

lab: setup ## Open the student bundle in JupyterLab (as root, give ARGS=--allow-root)
	@test -d dist/student || $(BIN)/autograder release
	$(BIN)/python dist/student/start.py $(ARGS)

release: setup ## Rewrite notebooks/ and dist/ from solutions/
	$(BIN)/autograder release

grade: setup ## Grade a class, given LESSON=03 SUBMISSIONS=download.zip OUT=graded
	$(BIN)/autograder grade "$(LESSON)" "$(or $(SUBMISSIONS),$(error Give SUBMISSIONS=a notebook, folder or zip))" --out "$(OUT)"

bench: setup ## Time the grader against otter and nbgrader
	$(BIN)/python -m benchmarks $(ARGS)

pins: ## Rewrite constraints.txt after editing pyproject.toml (needs uv)
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate --quiet -o constraints.txt
