PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install --quiet
new_enough = $(1) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null

.PHONY: run test test-faults test-histories benchmarks lint pictures requirements wheels environment

run: .venv/.installed
	$(BIN)/python manage.py serve $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

test-faults: .venv/.installed-dev
	FAULTS=$(or $(FAULTS),100) $(BIN)/pytest tests/faults $(ARGS)

test-histories: .venv/.installed-dev
	STEPS=$(or $(STEPS),100000) $(BIN)/pytest -s tests/lifecycle $(ARGS)

benchmarks: .venv/.installed-dev
	$(BIN)/python -m benchmarks.agent_turns
	$(BIN)/python -m benchmarks.investigations
	DATABASE_URL= $(BIN)/python -m benchmarks.screening
	DATABASE_URL= $(BIN)/python -m benchmarks.dashboard
	$(BIN)/python -m benchmarks.companies
	DATABASE_URL= $(BIN)/python -m benchmarks.invoices
	DATABASE_URL= $(BIN)/python -m benchmarks.statements
ifdef SPARE_DATABASE_URL
	DATABASE_URL=$$SPARE_DATABASE_URL $(BIN)/python -m benchmarks.screening
	DATABASE_URL=$$SPARE_DATABASE_URL REDIS_URL=$$SPARE_REDIS_URL $(BIN)/python -m benchmarks.dashboard
endif

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check --lint
	@! grep -rnE --include='*.html' '.{161}' templates || { echo "Those template lines are longer than 160 characters." >&2; exit 1; }
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

pictures: .venv/.installed-dev
	$(BIN)/python -m tests.manual.pictures

requirements:
	uv pip compile --quiet --universal --no-header --python-version 3.11 pyproject.toml -o requirements.txt
	uv pip compile --quiet --universal --no-header --python-version 3.11 --group dev -c requirements.txt -o requirements-dev.txt

wheels:
	for platform in x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin; do \
	  MACOSX_DEPLOYMENT_TARGET=14.0 uv pip install --quiet --dry-run --reinstall --only-binary :all: \
	    --python-platform $$platform --python-version 3.11 -r requirements.txt || exit 1; \
	done

# An environment that an older Python left behind is made again.
environment:
	@$(call new_enough,$(BIN)/python) || { \
	  $(call new_enough,$(PYTHON)) || { \
	    echo "Countersign needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) --version 2>&1)." >&2; \
	    echo "Install a newer one and name it, as in: make run PYTHON=python3.13" >&2; exit 1; }; \
	  $(PYTHON) -m venv --clear .venv; }

.venv/.installed: requirements.txt $(if $(shell $(call new_enough,$(BIN)/python) || echo stale),environment)
	$(INSTALL) -r requirements.txt
	touch $@

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	$(INSTALL) -r requirements-dev.txt
	touch $@
