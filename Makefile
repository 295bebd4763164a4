PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo demo-celery demo-data test

# --insecure only lets this loopback server send static files with DEBUG off.
demo: demo-data
	@echo "Open http://127.0.0.1:$(PORT)/"
	@$(BIN)/python manage.py runserver 127.0.0.1:$(PORT) --noreload --insecure

demo-celery: $(VENV)/.installed-celery demo-data
	@$(BIN)/python manage.py demo_celery --port $(PORT)

demo-data: $(VENV)/.installed
	@$(BIN)/python manage.py demo $(if $(FILE),"$(FILE)")

test: $(VENV)/.installed-test
	$(BIN)/python -m pytest $(PYTEST_ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: try make PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	@touch $@

# The stem names an extra, as in .installed-test.
$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@
