#include "simd/simd.h"

#include <stdlib.h>
#include <string.h>

#define INSTRUCTION_SET(set)                                                                       \
    extern const struct tile_loops tile_loops_##set##_32, tile_loops_##set##_64;                   \
    extern const struct block_loops block_loops_##set##_32, block_loops_##set##_64;                \
    extern const struct panel_loops panel_loops_##set##_32, panel_loops_##set##_64;                \
    extern const struct factor_loops factor_loops_##set##_64;                                      \
    extern const struct linear_loops linear_loops_##set##_32, linear_loops_##set##_64;             \
    static const struct simd set = {#set,                                                          \
                                    {&tile_loops_##set##_32, &tile_loops_##set##_64},              \
                                    {&block_loops_##set##_32, &block_loops_##set##_64},            \
                                    {&panel_loops_##set##_32, &panel_loops_##set##_64},            \
                                    &factor_loops_##set##_64,                                      \
                                    {&linear_loops_##set##_32, &linear_loops_##set##_64}}

INSTRUCTION_SET(baseline);
#ifdef __x86_64__
INSTRUCTION_SET(avx2);
INSTRUCTION_SET(avx512);
#endif

static pthread_once_t choice_made = PTHREAD_ONCE_INIT;
static const struct simd *choice;

static bool answers_to(const struct simd *simd, const char *name)
{
    return !name || !*name || strcmp(name, simd->name) == 0;
}

const struct simd *simd_named(const char *name)
{
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (has_avx2 && __builtin_cpu_supports("avx512f") && answers_to(&avx512, name))
        return &avx512;
    if (has_avx2 && answers_to(&avx2, name))
        return &avx2;
#endif
    return answers_to(&baseline, name) ? &baseline : NULL;
}

static void choose(void)
{
    choice = simd_named(getenv("CIRCSVM_SIMD"));
}

const struct simd *simd_chosen(csvm_context *context)
{
    pthread_once(&choice_made, choose);
    if (!choice)
        context_record(context, CSVM_BAD_OPTION,
                       "CIRCSVM_SIMD must be baseline, avx2 or avx512, and one that this "
                       "processor has");
    return choice;
}
