#include "kernel_matrix.h"

static void release_matrix(void *matrix)
{
    matrix_close(matrix);
}

struct matrix *kernel_matrix_of_view(struct view rows, const struct settings *settings,
                                     const struct simd *simd)
{
    struct kernel_formula formula = {settings->kernel, settings->degree, settings->gamma,
                                     settings->coef0};
    struct matrix *matrix = matrix_open(test_context, simd, formula, rows, rows.count,
                                        settings->cache_size * (1 << 20));
    require(matrix && matrix_prepare(matrix, SINGLE) && matrix_prepare(matrix, DOUBLE), "%s",
            csvm_context_message(test_context));
    return until_end(matrix, release_matrix);
}

struct matrix *kernel_matrix_of(const struct sample *sample, const struct settings *settings,
                                const struct simd *simd)
{
    return kernel_matrix_of_view(data_view(sample_data(sample)), settings, simd);
}

uint32_t *every_point(size_t count)
{
    uint32_t *points = scratch(count, sizeof *points);
    for (uint32_t p = 0; p < count; p++)
        points[p] = p;
    return points;
}
