/* Prints three rates in single-precision GFLOP/s, on all the threads: that of bare multiply-adds,
 * and those of the RBF kernel at 784 features when it updates f and when it forms a block. */
#include <math.h>

#include <stdio.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/random.h"
#include "data/arrays.h"
#include "kernel/matrix.h"

enum { FEATURES = 784, POINTS = 8192, SOURCES = 768, BLOCK = 1536, TRIALS = 12 };
enum { CHAINS = 12, ROUNDS = 10000000 };

/* This file is built for the machine that it is on. */
#ifdef __AVX512F__
typedef float vector __attribute__((vector_size(64)));
#elif defined(__AVX__)
typedef float vector __attribute__((vector_size(32)));
#else
typedef float vector __attribute__((vector_size(16)));
#endif

struct rig {
    csvm_context *context;
    struct matrix *matrix;
    uint32_t points[POINTS];
    double weights[SOURCES], f[POINTS];
    void *block;
    volatile float sink;
};

static void multiply_and_add(void *job, size_t item)
{
    struct rig *rig = job;
    vector sums[CHAINS];
    float factor = rig->sink + 0.5F;
    for (size_t c = 0; c < CHAINS; c++)
        sums[c] = (vector){0} + (float)(c + item);
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t c = 0; c < CHAINS; c++)
            sums[c] = sums[c] * factor + factor;
    for (size_t c = 1; c < CHAINS; c++)
        sums[0] += sums[c];
    for (size_t lane = 0; lane < sizeof(vector) / sizeof(float); lane++)
        rig->sink = 0 * sums[0][lane];
}

/* These return their multiply-adds. */
static double run_bare(struct rig *rig)
{
    size_t threads = parallel_threads(rig->context);
    size_t lanes = sizeof(vector) / sizeof(float);
    parallel_for(rig->context, threads, INFINITY, multiply_and_add, rig);
    return (double)(threads * lanes) * ROUNDS * CHAINS;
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

static double best_rate(struct rig *rig, double (*run)(struct rig *))
{
    double best = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = seconds_now();
        double work = run(rig);
        best = fmax(best, 2e-9 * work / (seconds_now() - start));
    }
    return best;
}

static csvm_data *random_data(csvm_context *context)
{
    static float values[POINTS * FEATURES];
    struct random random = random_seeded(1);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = (float)random_next(&random) / 0x1p31F;
    return data_from_arrays(context, &(struct arrays){POINTS, FEATURES, .floats = values});
}

int main(void)
{
    static csvm_context context;
    static struct rig rig = {.context = &context};
    struct pool pool = {0};
    const struct simd *simd = simd_chosen(&context);
    csvm_data *data = random_data(&context);
    rig.block = pool_take(&context, &pool, BLOCK, BLOCK * sizeof(float) + WIDEST_VECTOR);
    for (uint32_t i = 0; i < POINTS; i++)
        rig.points[i] = i;
    if (context_ok(&context))
        rig.matrix = matrix_open(&context, simd, (struct kernel_formula){CSVM_RBF, .gamma = 0.01},
                                 data_view(data), POINTS, 0);
    if (rig.matrix)
        printf("%f %f %f\n", best_rate(&rig, run_bare), best_rate(&rig, run_update),
               best_rate(&rig, run_block));
    fputs(context.message, stderr);
    matrix_close(rig.matrix);
    data_free(data);
    pool_free(&pool);
    return !context_ok(&context);
}
