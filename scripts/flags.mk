# How C is compiled. Every object depends on this file, and on no other makefile.
COMPILER = $(if $(filter %ranks_mpi.o %svm-grid-mpi$(EXE),$@),$(MPICC),$(CC))
LANGUAGE := -std=c11 -D_GNU_SOURCE -pthread -fopenmp-simd -I. -Isrc
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes \
            -Wno-missing-field-initializers $(if $(WERROR),-Werror)

# Outside the vector loops nothing is fused, so that binning and scaling round alike everywhere.
COMPILE = $(COMPILER) $(LANGUAGE) $(WARNINGS) $(SYSTEM_FLAGS) -fPIC -fvisibility=hidden -ffp-contract=off \
          -MMD -MP $(CPPFLAGS) $(CFLAGS)

# For a vector loop, given its instruction set and the bits of its numbers.
LOOP_FLAGS = -ffp-contract=fast $(FLAGS_$(1)) -DSIMD_SET=$(1) -DREAL_BITS=$(2)
FLAGS_avx2 := -mavx2 -mfma
FLAGS_avx512 := -mavx512f -mfma
