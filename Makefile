# Each target makes its own virtual environment, with nothing but Python and pip.
PYTHON ?= python3
DEMO := .venv-demo/bin/jobextract -w data/demo

.PHONY: demo test

demo: .venv-demo/installed
	$(DEMO) run sample
	@$(DEMO) status
	@echo
	@$(DEMO) sql "SELECT title, company, city, salary_raw, posted_at FROM jobs LIMIT 8"
	@echo
	@echo "For a dashboard of it, run:  $(DEMO) serve"

test: .venv/installed
	.venv/bin/python -m pytest -q -n auto

.venv-demo/installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/python -m pip install --quiet --disable-pip-version-check -e ".[serve]"
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check -e ".[test]"
	touch $@
