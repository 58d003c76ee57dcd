BUILD ?= build/release
CFLAGS ?= -O3 -g
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
LANGUAGE := -std=c11 -D_GNU_SOURCE -fopenmp -I. -Isrc
ALL_CFLAGS = $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden -ffp-contract=off -MMD -MP $(CFLAGS)
SETS := baseline avx2 avx512
FLAGS_avx2 := -mavx2 -mfma
FLAGS_avx512 := -mavx512f -mfma
LOOPS := $(wildcard src/simd/*_loops.c)
CORE := $(filter-out src/cli/% $(LOOPS),$(wildcard src/*/*.c)) csvm.c
VARIANTS := $(foreach s,$(SETS),$(s)_32 $(s)_64)
OBJ := $(CORE:%.c=$(BUILD)/%.o) $(foreach v,$(VARIANTS),$(LOOPS:%.c=$(BUILD)/%.$(v).o))
CLI := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/cli/*.c))
all: svm-train svm-predict circular-codes
svm-train svm-predict circular-codes: %: $(BUILD)/%.o $(CLI) $(OBJ)
	$(CC) $(CFLAGS) -fopenmp $^ -lm -o $@
$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c $< -o $@
define variant
$$(BUILD)/%.$(1)_$(2).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(ALL_CFLAGS) -ffp-contract=fast $$(FLAGS_$(1)) -DSIMD_SET=$(1) -DREAL_BITS=$(2) -c $$< -o $$@
endef
$(foreach s,$(SETS),$(foreach b,32 64,$(eval $(call variant,$(s),$(b)))))
-include $(OBJ:.o=.d) $(CLI:.o=.d) $(wildcard $(BUILD)/*.d)
