C_FOLDERS := . src/* tests tests/clients tests/fuzz tests/windows bench examples
C_SOURCES := $(wildcard $(C_FOLDERS:%=%/*.c))
PYTHON_TOOLS := build/lint-tools/bin
TIDY = clang-tidy --quiet $(1) -- $(LANGUAGE) $(WARNINGS) \
       $$($(MPICC) --showme:incdirs | sed 's/[^ ][^ ]*/-isystem &/g')

TIDY_GOALS := $(addprefix tidy/,$(filter-out $(LOOPS) src/port/windows% tests/windows/%,$(C_SOURCES)))
LOOP_GOALS := $(addprefix tidy/,$(LOOPS))
.PHONY: lint lint-format lint-layers lint-python $(TIDY_GOALS) $(LOOP_GOALS)

lint: lint-format lint-layers lint-python $(TIDY_GOALS) $(LOOP_GOALS)

lint-format: needs-lint
	@clang-format --dry-run --Werror $(wildcard $(C_FOLDERS:%=%/*.[ch]))

lint-layers:
	sh scripts/layers.sh

lint-python: needs-lint
	$(PYTHON_TOOLS)/ruff check .
	$(PYTHON_TOOLS)/ruff format --check .
	$(PYTHON_TOOLS)/mypy examples python tools
	$(PYTHON_TOOLS)/mypy bench python

$(TIDY_GOALS): tidy/%: needs-lint needs-mpi
	@$(call TIDY,$*)

$(LOOP_GOALS): tidy/%: needs-lint
	@$(call TIDY,$*) $(FLAGS_$(lastword $(SETS))) -DSIMD_SET=$(lastword $(SETS)) -DREAL_BITS=32
	@$(call TIDY,$*) -DSIMD_SET=baseline -DREAL_BITS=64
