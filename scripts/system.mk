# What differs between systems in the build. The compiler says which system it builds for.
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)

ifneq ($(findstring mingw,$(TARGET)),)
SYSTEM := windows
EXE := .exe
SHARED := libsvm.dll
LIBRARIES := $(SHARED)
PORT := src/port/windows.c src/port/windows_posix.c src/port/windows_time.c
PROGRAM_PORT := src/port/windows_main.c
# The compiler does not align the stack for AVX, and checks formats against another printf.
SYSTEM_FLAGS := -include src/port/windows_posix.h -Wa,-muse-unaligned-vector-move -Wno-format
SYSTEM_LDFLAGS := -static -Wl,--wrap=localeconv
SHARED_FLAGS := -shared -Wl,--export-all-symbols,--version-script=scripts/exports.map
PROGRAM_FLAGS := -municode -Wl,--stack,8388608

else ifneq ($(findstring darwin,$(TARGET))$(findstring macos,$(TARGET)),)
SYSTEM := macos
SHARED := libsvm.4.dylib
LINKER_NAME := libsvm.dylib
LIBRARIES := $(SHARED) libsvm.a
PORT := src/port/posix.c
# Apple's compiler does not look where Homebrew installs on Apple's own processors.
BREW := $(wildcard /opt/homebrew)
SYSTEM_FLAGS := -D_DARWIN_C_SOURCE -Wno-enum-float-conversion $(BREW:%=-isystem %/include)
SYSTEM_LDFLAGS := $(BREW:%=-L%/lib)
SHARED_FLAGS := -dynamiclib -install_name @rpath/$(SHARED)
# Its linker makes hidden names local by itself.
KEEP_ONLY_PUBLIC_NAMES := true

else
SYSTEM := linux
SHARED := libsvm.so.4
LINKER_NAME := libsvm.so
LIBRARIES := $(SHARED) libsvm.a
PORT := src/port/posix.c
# It is never unloaded, since idle threads and the fork handler outlive a call.
SHARED_FLAGS := -shared -Wl,-soname,$(SHARED),-z,nodelete,--version-script=scripts/exports.map
KEEP_ONLY_PUBLIC_NAMES = $(shell $(CC) -print-prog-name=objcopy) --wildcard \
                         -G 'svm_*' -G 'csvm_*' -G libsvm_version
endif

# The two libraries that we use. utf8proc goes inside ours, so that a client links with -lsvm alone.
# For a system that has no packages of them, SOURCES names a folder with their sources.
static_or_shared = $(firstword $(wildcard $(BREW:%=%/lib/lib$(1).a) \
                   $(shell $(CC) -print-file-name=lib$(1).a 2>/dev/null)) -l$(1))
ifdef SOURCES
SYSTEM_FLAGS += -DUTF8PROC_STATIC -isystem $(SOURCES)/utf8proc -isystem $(SOURCES)/libcsv
UTF8PROC := $(BUILD)/outside/utf8proc.o
LIBCSV := $(BUILD)/outside/libcsv.o
$(UTF8PROC) $(LIBCSV): $(BUILD)/outside/%.o:
	@mkdir -p $(@D)
	$(call QUIET,CC)$(CC) -fPIC -fvisibility=hidden -DUTF8PROC_STATIC -I$(SOURCES)/$* $(CFLAGS) \
	    -c $(SOURCES)/$*/$*.c -o $@
else
UTF8PROC := $(call static_or_shared,utf8proc)
LIBCSV := $(if $(SELF_CONTAINED),$(call static_or_shared,csv),-lcsv)
endif
