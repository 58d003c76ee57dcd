/* Prints three rates in single-precision GFLOP/s, on one thread: that of bare multiply-adds,
 * and those of the RBF kernel at 784 features when it updates f and when it forms a block. */
#include <math.h>

#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "kernel/matrix.h"

enum { FEATURES = 784, POINTS = 8192, SOURCES = 768, BLOCK = 1536, TRIALS = 12 };
enum { CHAINS = 12, ROUNDS = 250000, PROBES = 40 };

/* This file is built for the machine that it is on. */
#ifdef __AVX512F__
typedef float vector __attribute__((vector_size(64)));
#elif defined(__AVX__)
typedef float vector __attribute__((vector_size(32)));
#else
typedef float vector __attribute__((vector_size(16)));
#endif

struct rig {
    struct matrix *matrix;
    uint32_t points[POINTS];
    double weights[SOURCES], f[POINTS];
    void *block;
    volatile float sink;
};

/* These return their multiply-adds. */
static double run_bare(struct rig *rig)
{
    size_t lanes = sizeof(vector) / sizeof(float);
    vector sums[CHAINS];
    float factor = rig->sink + 0.5F;
    for (size_t c = 0; c < CHAINS; c++)
        sums[c] = (vector){0} + (float)c;
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t c = 0; c < CHAINS; c++)
            sums[c] = sums[c] * factor + factor;
    for (size_t c = 1; c < CHAINS; c++)
        sums[0] += sums[c];
    for (size_t lane = 0; lane < lanes; lane++)
        rig->sink = 0 * sums[0][lane];
    return (double)lanes * ROUNDS * CHAINS;
}

static double run_update(struct rig *rig)
{
    struct terms terms = {rig->points, SOURCES, 1, &(const double *){rig->weights}, 0};
    matrix_add(rig->matrix, SINGLE, &terms, rig->points, POINTS, &(double *){rig->f});
    return (double)SOURCES * POINTS * FEATURES;
}

/* Only the half that is not mirrored counts. */
static double run_block(struct rig *rig)
{
    matrix_block(rig->matrix, SINGLE, rig->points, BLOCK, rig->block,
                 BLOCK * sizeof(float) + WIDEST_VECTOR);
    return (double)BLOCK * (BLOCK + 1) / 2 * FEATURES;
}

static double rate_of(struct rig *rig, double (*run)(struct rig *))
{
    double start = seconds_now();
    double work = run(rig);
    return 2e-9 * work / (seconds_now() - start);
}

/* The peak is the best of many probes, each short enough to escape interruption. They take turns
 * with the kernel's runs, so that both meet the processor at its fastest. */
static void print_rates(struct rig *rig)
{
    double peak = 0;
    double update = 0;
    double block = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (int probe = 0; probe < PROBES; probe++)
            peak = fmax(peak, rate_of(rig, run_bare));
        update = fmax(update, rate_of(rig, run_update));
        block = fmax(block, rate_of(rig, run_block));
    }
    printf("%f %f %f\n", peak, update, block);
}

static struct view random_rows(void)
{
    static float values[POINTS * FEATURES];
    struct random random = random_seeded(1);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = (float)random_next(&random) / 0x1p31F;
    return (struct view){.count = POINTS, .floats = values, .width = FEATURES};
}

int main(void)
{
    static csvm_context context = {.threads = 1};
    static struct rig rig;
    struct pool pool = {0};
    const struct simd *simd = simd_chosen(&context);
    rig.block = pool_take(&context, &pool, BLOCK, BLOCK * sizeof(float) + WIDEST_VECTOR);
    for (uint32_t i = 0; i < POINTS; i++)
        rig.points[i] = i;
    for (size_t i = 0; i < SOURCES; i++)
        rig.weights[i] = 1;
    if (context_ok(&context))
        rig.matrix = matrix_open(&context, simd, (struct kernel_formula){CSVM_RBF, .gamma = 0.01},
                                 random_rows(), POINTS, 0);
    if (rig.matrix)
        print_rates(&rig);
    fputs(context.message, stderr);
    matrix_close(rig.matrix);
    pool_free(&pool);
    return !context_ok(&context);
}
