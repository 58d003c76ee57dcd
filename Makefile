# make              the programs and the library, here at the top
# make setup        installs missing packages, for the goals named with it: make setup demo
# make MPI=1        the same, with an svm-grid for many machines
# make demo         forecasts wind direction
# make test         the tests, plain and under the sanitizers
# make test-thorough, make fuzz, make coverage: see tests/thorough.mk
# make wheel, make windows, make macos: see scripts/ports.mk
# make lint         formatting and static checks
# make paper        the paper's experiments; see docs/paper.md
# make bench DATA=folder
# make install, make uninstall, with PREFIX and DESTDIR; make dist; make clean

VERSION := $(shell sed -n 's/^.define CSVM_VERSION "\(.*\)"/\1/p' csvm.h)
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
CFLAGS ?= -O3
MPICC ?= mpicc
BUILD ?= build/release

# With `setup` or `clean` among the goals, order matters, so each goal gets a make of its own.
ifneq ($(and $(filter setup clean,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)
.PHONY: in-turn $(MAKECMDGOALS)
$(MAKECMDGOALS): in-turn ; @:
in-turn:
	@for goal in $(MAKECMDGOALS); do \
	    $(MAKE) --no-print-directory $$goal SETUP_FOR="$(MAKECMDGOALS)" || exit; done
else

ifeq ($(filter -j%,$(MAKEFLAGS)),)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
MAKEFLAGS += --no-print-directory
QUIET = $(if $(VERBOSE),,@echo "  $(1) $@";)

PROGRAMS := svm-train svm-predict svm-scale svm-grid circular-codes
# Each after those that it uses.
HEADERS := csvm_types.h csvm.h csvm_frame.h csvm_auto.h

.DEFAULT_GOAL := all
include scripts/flags.mk scripts/system.mk
EXECUTABLES := $(PROGRAMS:%=%$(EXE))
objects_first = $(filter %.o,$(1)) $(filter %.a,$(1))
LINK = $(COMPILER) $(CFLAGS) $(LDFLAGS) $(SYSTEM_LDFLAGS) -pthread
# Those that are files are among the prerequisites of a link.
LIBS := $(filter -l%,$(UTF8PROC)) -lm
PROGRAM_LIBS := $(PROGRAM_FLAGS) $(filter -l%,$(LIBCSV)) $(LIBS)

# Each vector loop is compiled once for each instruction set and precision.
SETS := baseline $(if $(filter x86_64%,$(TARGET)),avx2 avx512)
LOOPS := $(wildcard src/simd/*_loops.c)
VARIANTS := $(foreach set,$(SETS),$(set)_32 $(set)_64)

CORE := $(filter-out src/cli/% src/search/% src/report/% src/port/% $(LOOPS),$(wildcard src/*/*.c)) \
        $(PORT) csvm.c svm.c
OBJECTS := $(CORE:%.c=$(BUILD)/%.o) $(foreach variant,$(VARIANTS),$(LOOPS:%.c=$(BUILD)/%.$(variant).o)) \
           $(filter-out -l%,$(UTF8PROC))
# svm-grid's own files, with one of the two ways of running chains: make MPI=1 for many machines.
RANKS := $(if $(filter 1,$(MPI)),mpi,one)
GRID_SOURCES := $(filter-out src/search/ranks_%,$(wildcard src/search/*.c))
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/cli/*.c) $(PROGRAM_PORT)) $(filter-out -l%,$(LIBCSV))

.PHONY: FORCE all built python setup demo paper bench install uninstall dist clean
.DELETE_ON_ERROR:

all: $(EXECUTABLES) $(LIBRARIES)
built: $(addprefix $(BUILD)/,$(EXECUTABLES) $(SHARED))

$(EXECUTABLES) $(LIBRARIES): %: $(BUILD)/%
	@rm -f $@ && cp $< $@

# The package in python/ then works where it is.
python: python/circsvm/$(SHARED) python/circsvm/api.h
python/circsvm/$(SHARED): $(BUILD)/$(SHARED)
	@rm -f $@ && cp $< $@
python/circsvm/api.h $(BUILD)/api.h: $(HEADERS)
	@mkdir -p $(@D) && cat $^ > $@

$(filter-out %/svm-grid$(EXE),$(EXECUTABLES:%=$(BUILD)/%)): %$(EXE): %.o $(CLI_OBJECTS) $(OBJECTS)
	$(call QUIET,LD)$(LINK) $(call objects_first,$^) $(PROGRAM_LIBS) -o $@

$(BUILD)/svm-predict$(EXE): $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/report/*.c))

$(BUILD)/svm-grid-one$(EXE) $(BUILD)/svm-grid-mpi$(EXE): $(BUILD)/svm-grid-%$(EXE): $(BUILD)/svm-grid.o \
    $(BUILD)/src/search/ranks_%.o $(GRID_SOURCES:%.c=$(BUILD)/%.o) $(CLI_OBJECTS) $(OBJECTS)
	$(call QUIET,LD)$(LINK) $(call objects_first,$^) $(PROGRAM_LIBS) -o $@

$(BUILD)/src/search/ranks_mpi.o: | needs-mpi

# Checked on every run, since MPI may have changed.
$(BUILD)/svm-grid$(EXE): $(BUILD)/svm-grid-$(RANKS)$(EXE) FORCE
	@cmp -s $< $@ || { rm -f $@ && cp $< $@; }

$(BUILD)/$(SHARED): $(OBJECTS)
	$(call QUIET,LD)$(LINK) $(SHARED_FLAGS) $^ $(LIBS) -o $@

# One object with the inner names made local, so that they cannot clash with a program's own.
$(BUILD)/libsvm.a: $(OBJECTS)
	$(call QUIET,AR)$(CC) -r -nostdlib $^ -o $(BUILD)/libsvm.o
	@$(KEEP_ONLY_PUBLIC_NAMES) $(BUILD)/libsvm.o
	@rm -f $@ && $(AR) rcs $@ $(BUILD)/libsvm.o

$(BUILD)/src/cli/csv.o: | needs-build

$(BUILD)/%.o: %.c scripts/flags.mk | needs-library
	@mkdir -p $(@D)
	$(call QUIET,CC)$(COMPILE) -c $< -o $@

define VARIANT_RULE
$$(BUILD)/%.$(1)_$(2).o: %.c scripts/flags.mk | needs-library
	@mkdir -p $$(@D)
	$$(call QUIET,CC)$$(COMPILE) $$(call LOOP_FLAGS,$(1),$(2)) -c $$< -o $$@
endef
$(foreach set,$(SETS),$(foreach bits,32 64,$(eval $(call VARIANT_RULE,$(set),$(bits)))))

NEEDS := $(addprefix needs-,library build test lint bench mpi paper thorough wheel windows macos \
                    test-windows test-wheel)
.PHONY: $(NEEDS)
$(NEEDS): needs-%:
	@CC="$(CC) $(SYSTEM_FLAGS) $(CPPFLAGS)" MPICC="$(MPICC)" sh scripts/packages.sh check $*

setup:
	@CC="$(CC)" MPICC="$(MPICC)" sh scripts/packages.sh install build $(if $(filter mpi,$(RANKS)),mpi) \
	    $(or $(filter-out setup,$(SETUP_FOR)),test)

demo: $(PROGRAMS)
	@bash examples/wind/demo.sh . build/demo

paper: python needs-paper
	PYTHONPATH=python build/paper-tools/bin/python examples/paper/run.py --out build/paper \
	    $(if $(DATA),--data "$(DATA)") $(if $(EDF),--edf "$(EDF)") $(if $(BCI),--bci "$(BCI)") $(PAPER_FLAGS)

$(BUILD)/bench/kernel_peak.o: CFLAGS += -march=native -ffp-contract=fast
$(BUILD)/kernel-peak: $(BUILD)/bench/kernel_peak.o $(OBJECTS)
	$(call QUIET,LD)$(LINK) $^ $(LIBS) -o $@

bench: all python needs-bench $(BUILD)/svm-grid-mpi $(BUILD)/kernel-peak
	@test -n "$(DATA)" || { echo "Name the folder of data sets: make bench DATA=folder"; exit 1; }
	@python3 bench/run.py --data "$(DATA)" $(BENCH_FLAGS)

include scripts/install.mk scripts/lint.mk tests/tests.mk tests/thorough.mk scripts/ports.mk

clean:
	rm -rf build $(EXECUTABLES) $(LIBRARIES) python/circsvm/libsvm.* python/circsvm/api.h

-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
endif
