PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint samples

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/demo.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q torch==2.13.0 -e .
	touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

demo: .venv/demo.stamp
	$(BIN)/porter convert samples/softmax_regression/tensorflow --to torch -o build/demo --force
	$(BIN)/porter parity samples/softmax_regression/tensorflow --to torch --port build/demo --report build/report.html

samples: .venv/demo.stamp
	for sample in samples/*/tensorflow; do for target in torch paddle; do \
		$(BIN)/porter convert $$sample --to $$target -o $${sample%/*}/$$target --force || exit 1; \
		rm -r $${sample%/*}/$$target/port_support; \
	done; done

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/mypy

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile
