# make wheel           for this Linux and any newer, in dist/
# make windows         the programs and the DLL, in build/windows, with MinGW-w64
# make macos           the programs and the library for both processors, in build/macos-*, with zig cc
# make wheel-windows, make wheel-macos
# make test-wheel      installs the wheel in a fresh Debian root with only Python in it; needs root
# make test-windows    the C tests, under Wine
.PHONY: wheel wheel-files wheel-here windows macos wheel-windows wheel-macos test-wheel test-windows \
        under-wine sources

WHEEL_TOOLS := $(abspath build/wheel-tools/bin)
OUTSIDE := build/sources
MINGW := x86_64-w64-mingw32
FOR_WINDOWS := CC=$(MINGW)-gcc-posix SOURCES=$(OUTSIDE) BUILD=build/windows PLATFORM=win_amd64
for_macos = CC="build/zig-tools/bin/python -m ziglang cc -target $(1)-macos.11.0" SOURCES=$(OUTSIDE) \
            BUILD=build/macos-$(1) PLATFORM=macosx_11_0_$(subst aarch64,arm64,$(1))

sources:
	@sh scripts/sources.sh $(abspath $(OUTSIDE))

windows: sources needs-windows
	@$(MAKE) built $(FOR_WINDOWS)

macos: sources needs-macos
	@$(MAKE) built $(call for_macos,aarch64)
	@$(MAKE) built $(call for_macos,x86_64)

# What python/build_hook.py puts in a wheel. The notices are those of the libraries inside it.
STAGE := build/wheel-files
NOTICES = $(if $(SOURCES),libcsv:$(SOURCES)/libcsv/COPYING.LESSER utf8proc:$(SOURCES)/utf8proc/LICENSE.md, \
          libcsv:/usr/share/doc/libcsv-dev/copyright libcsv:/usr/share/common-licenses/LGPL-2.1 \
          utf8proc:/usr/share/doc/libutf8proc-dev/copyright) \
          $(if $(filter windows,$(SYSTEM)),mingw-w64:/usr/share/doc/mingw-w64-common/copyright)
wheel-files: built $(BUILD)/api.h
	@rm -rf $(STAGE) && mkdir -p $(STAGE)/package $(STAGE)/programs $(STAGE)/notices
	@cp $(BUILD)/$(SHARED) $(BUILD)/api.h $(STAGE)/package
	@cp $(EXECUTABLES:%=$(BUILD)/%) $(STAGE)/programs
	@for notice in $(NOTICES); do \
	    test ! -e $${notice#*:} || cat $${notice#*:} >>$(STAGE)/notices/$${notice%%:*}.txt; done
	@echo $(PLATFORM) >$(STAGE)/platform

# The hook runs make again, which inherits this one's variables.
wheel-here: wheel-files needs-wheel
	+$(WHEEL_TOOLS)/python -m build --wheel --no-isolation --outdir $(WHEELS)

wheel:
	@rm -rf build/wheel/plain
	@$(MAKE) wheel-here BUILD=build/wheel SELF_CONTAINED=1 WHEELS=build/wheel/plain
	PATH="$(WHEEL_TOOLS):$$PATH" auditwheel repair --wheel-dir dist build/wheel/plain/*.whl

wheel-windows: sources needs-windows
	@$(MAKE) wheel-here $(FOR_WINDOWS) WHEELS=dist

wheel-macos: sources needs-macos
	@$(MAKE) wheel-here $(call for_macos,aarch64) WHEELS=dist
	@$(MAKE) wheel-here $(call for_macos,x86_64) WHEELS=dist

test-wheel: wheel needs-test-wheel
	@sh tests/wheel_in_fresh_root.sh build/fresh-root dist/circsvm-$(VERSION)-*manylinux*.whl

# The models to compare with come from the same flags, since those decide what is fused.
test-windows: sources needs-test-windows
	@$(MAKE) build/windows/linux/svm-train BUILD=build/windows/linux
	@$(MAKE) under-wine $(FOR_WINDOWS) CPPFLAGS="-isystem build/windows/check/src -isystem build/windows/check"

# Windows has no fork, signals, owners or limits, so these suites are for the other systems.
POSIX_SUITES := endings hosts limits outputs threads
WINE_SOURCES := $(filter-out $(POSIX_SUITES:%=tests/test_%.c) tests/workplace.c,$(wildcard tests/*.c)) \
                $(wildcard tests/windows/*.c)
CHECK := build/windows/check/src/.libs/libcheck.a

$(CHECK):
	mkdir -p build/windows/check && cd build/windows/check && \
	    ../../../$(OUTSIDE)/check/configure -q --host=$(MINGW) CC=$(CC) CFLAGS="-O1 -w" CPPFLAGS= \
	    --disable-shared --disable-subunit >log && \
	    MAKEFLAGS= make -C lib >>log && MAKEFLAGS= make -C src libcheck.la >>log

ifeq ($(SYSTEM),windows)
$(WINE_SOURCES:%.c=$(BUILD)/%.o): | $(CHECK)
$(WINE_SOURCES:%.c=$(BUILD)/%.o): SYSTEM_FLAGS += -Itests -Itests/windows -include tests/windows/supplement.h
endif

$(BUILD)/run-tests.exe: $(WINE_SOURCES:%.c=$(BUILD)/%.o) $(OBJECTS) $(CLI_OBJECTS) $(CHECK)
	$(call QUIET,LD)$(LINK) $(call objects_first,$^) $(WRAP_ALLOCATOR) -Wl,--wrap=_tcase_add_test \
	    $(PROGRAM_LIBS) -o $@

# With addresses chosen at random, Wine fails to start about once in a thousand times.
under-wine: built $(BUILD)/run-tests.exe
	@setarch --addr-no-randomize sh tests/windows/run.sh $(BUILD) $(PROGRAMS)
