PYTHON ?= python3
CORES ?= all
RUN ?= results/paper
COMMA := ,
SPACE := $(subst ,, )
BIN := .venv/bin
SNAKEMAKE := $(BIN)/python -m snakemake --cores $(CORES)
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder

.PHONY: help install demo paper extras figures verify reference lint check test bench pins

help:  ## list the targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile | expand -t 12

install: .venv/installed  ## create .venv from the pins

demo: install  ## every stage on built-in data, with no download, into results/toy
	$(SNAKEMAKE) --configfile config/toy.yaml

paper: install  ## both papers, into results/paper
	$(SNAKEMAKE)

extras: install  ## both papers, the extra studies and full MNIST
	$(SNAKEMAKE) --config extras=true

figures: install  ## tables, figures and report from results/reference alone, into results/redrawn
	$(SNAKEMAKE) --config extras=true redraw_from=results/reference results=results/redrawn

verify: install  ## compare a finished run (RUN=results/paper) with the reference
	$(BIN)/python -m topic_kernels.analysis.verify "$(RUN)" results/reference

reference: install  ## refresh results/reference and the docs that quote it; ONLY="table1 table2" keeps the rest
	$(SNAKEMAKE) --config extras=true "only=[$(subst $(SPACE),$(COMMA),$(strip $(ONLY)))]"
	$(BIN)/python -m topic_kernels.report.reference store results/paper results/reference
	rm -rf results/redrawn
	$(MAKE) figures
	$(BIN)/python -m topic_kernels.report.reference publish results/redrawn results/reference

lint: .venv/installed-dev  ## ruff, mypy, snakefmt and Snakemake's linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/python -m snakemake --lint

check: lint  ## lint, types and the quick tests
	$(PYTEST) -m "not slow"

test: lint  ## lint, types, tests and the toy run; real data too if TMK_MIRROR is set
	$(PYTEST)

bench: .venv/installed-dev  ## speed beside the peers, as a table; ONLY="lda script" names others
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tests.benchmarks $(ONLY)

pins:  ## choose the pinned versions again (needs uv)
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra slurm -o envs/requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --all-extras -c envs/requirements.txt -o envs/requirements-dev.txt

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { echo "On Debian and Ubuntu, first: apt install python3-venv" >&2; exit 1; }
	$(BIN)/python -m pip install --quiet -r envs/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: envs/requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet -r envs/requirements-dev.txt
	touch $@
