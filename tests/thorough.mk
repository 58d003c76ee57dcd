# make fuzz           each parser's fuzzer, for FUZZ_SECONDS
# make test-thorough  that, and the C tests under ThreadSanitizer and on other kinds of machine
# make coverage       the lines that the tests reach
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := data table model ranges options resume
FUZZ_RUNS := $(FUZZ_TARGETS:%=fuzz-%)
OTHER_MACHINES := test-threads test-clang test-no-avx test-aarch64
.PHONY: fuzz $(FUZZ_RUNS) test-thorough $(OTHER_MACHINES) emulated coverage

test-thorough: needs-thorough
	@for goal in $(OTHER_MACHINES) test-windows macos fuzz; do $(MAKE) $$goal || exit; done

fuzz: needs-thorough
	@$(MAKE) $(FUZZ_RUNS) CC=clang BUILD=build/fuzz CFLAGS="$(SANITIZE) -fsanitize=fuzzer-no-link"

$(FUZZ_TARGETS:%=$(BUILD)/fuzzer-%): $(BUILD)/fuzzer-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/fuzz.o \
    $(GRID_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/src/search/ranks_one.o $(CLI_OBJECTS) $(OBJECTS)
	$(call QUIET,LD)$(LINK) -fsanitize=fuzzer $(call objects_first,$^) $(PROGRAM_LIBS) -o $@

# A finding is left in the build folder, beside the fuzzer's log.
$(FUZZ_RUNS): fuzz-%: $(BUILD)/fuzzer-%
	@sh tests/fuzz/seed.sh $* $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=12000 -timeout=20 -close_fd_mask=3 \
	    -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* 2>$(BUILD)/$*.log || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

test-threads: needs-thorough
	@for suite in threads hosts svm_api determinism library tables; do CK_RUN_SUITE=$$suite \
	    CIRCSVM_INSTRUMENTED=1 TSAN_OPTIONS="halt_on_error=1 die_after_fork=0" \
	    $(MAKE) test-c CC=clang BUILD=build/threads CFLAGS="-O2 -g -fsanitize=thread" || exit; done

test-clang: needs-thorough
	@$(MAKE) test-c CC=clang BUILD=build/clang

test-no-avx: needs-thorough
	@$(MAKE) emulated EMULATOR="qemu-x86_64 -cpu Nehalem"

# The models that x86-64 stored are among the tests. The last lines carry one the other way.
ARM_ROOT := $(abspath build/aarch64-root)
test-aarch64: all needs-thorough
	@sh scripts/arm_libraries.sh $(ARM_ROOT)
	@PKG_CONFIG_LIBDIR=$(ARM_ROOT)/usr/lib/aarch64-linux-gnu/pkgconfig PKG_CONFIG_SYSROOT_DIR=$(ARM_ROOT) \
	    $(MAKE) emulated CC=aarch64-linux-gnu-gcc BUILD=build/aarch64 \
	    UTF8PROC=$(ARM_ROOT)/usr/lib/aarch64-linux-gnu/libutf8proc.a \
	    CPPFLAGS=-I$(ARM_ROOT)/usr/include LDFLAGS=-L$(ARM_ROOT)/usr/lib/aarch64-linux-gnu \
	    EMULATOR="qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(ARM_ROOT)/usr/lib/aarch64-linux-gnu"
	cd build/aarch64 && rows=$(abspath tests/data/models/classes.txt) && \
	    emulated/svm-train -q -s 5 -b 1 $$rows model && emulated/svm-predict -q -b 1 $$rows model there && \
	    $(abspath svm-predict) -q -b 1 $$rows model here && cmp there here

emulated: $(BUILD)/run-tests $(PROGRAMS:%=$(BUILD)/%)
	@mkdir -p $(BUILD)/emulated
	@for program in $(PROGRAMS); do \
	    printf '#!/bin/sh\nexec $(EMULATOR) $(abspath $(BUILD))/%s "$$@"\n' $$program >$(BUILD)/emulated/$$program; \
	    chmod +x $(BUILD)/emulated/$$program; done
	CIRCSVM_INSTRUMENTED=1 CIRCSVM_PROGRAMS=$(abspath $(BUILD))/emulated $(EMULATOR) $(BUILD)/run-tests

# In a copy, since the Python tests use the programs at the top. _exit would skip the counts, and
# threads would fight over them.
coverage: needs-test needs-thorough
	rm -rf build/coverage && mkdir -p build/coverage/build && ln -s ../../test-tools build/coverage/build/
	git ls-files | tar -cf - -T - | tar -xf - -C build/coverage
	OMP_NUM_THREADS=1 CIRCSVM_INSTRUMENTED=1 PYTEST_ADDOPTS="-k 'not static_library and not exports and not wheel and not experiments'" \
	    $(MAKE) -C build/coverage -k -j1 test-c test-python CFLAGS="-O2 --coverage -D_exit=exit" || true
	cd build/coverage && gcovr --exclude tests/ --gcov-ignore-parse-errors
