# Each tests/test_*.c is a Check suite, and they make one program with the other C files there.
# tests/*.py compare the programs and the library with LIBSVM, run its real clients, and test the
# tools, the Python package and the manual's examples.
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/*.c))
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: test test-c test-sanitized test-python

test: needs-test
	@$(MAKE) test-c
	@$(MAKE) test-python
	@$(MAKE) test-sanitized

test-c: $(BUILD)/run-tests $(PROGRAMS:%=$(BUILD)/%)
	CIRCSVM_PROGRAMS=$(abspath $(BUILD)) $(BUILD)/run-tests

test-sanitized:
	@CIRCSVM_INSTRUMENTED=1 $(MAKE) test-c BUILD=build/sanitized CFLAGS="$(SANITIZE)"

test-python: all python needs-test $(BUILD)/svm-grid-mpi
	PYTHONPATH=$(abspath python):$(abspath examples/paper) build/test-tools/bin/python -m pytest -q tests

# Some suites stand between the library and these functions, to count them or make them fail.
WRAP_ALLOCATOR := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
$(BUILD)/run-tests: $(TEST_OBJECTS) $(OBJECTS) $(CLI_OBJECTS)
	$(call QUIET,LD)$(LINK) $(call objects_first,$^) $(WRAP_ALLOCATOR) -Wl,--wrap=pthread_create,--wrap=fsync \
	    $$(pkg-config --libs check) $(PROGRAM_LIBS) -o $@
