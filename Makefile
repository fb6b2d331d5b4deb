PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test lint accuracy speed

demo: .venv/.product
	$(BIN)/dasarian demo --port $(PORT)

test: .venv/.test
	$(BIN)/pytest --numprocesses auto --dist loadfile --quiet

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: .venv/.benchmark
	$(BIN)/python benchmarks/outlook_accuracy.py ../shared

speed: .venv/.benchmark .venv-peers/.peers
	$(BIN)/python benchmarks/outlook_speed.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.test .venv/.lint .venv/.benchmark: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@

.venv-peers/.peers: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	touch $@
