#include "kernel_matrix.h"

static void release_matrix(void *matrix)
{
    matrix_close(matrix);
}

struct matrix *kernel_matrix_of(const struct sample *sample, const struct settings *settings,
                                const struct simd *simd)
{
    const csvm_data *data = sample_data(sample);
    struct kernel_formula formula = {settings->kernel, settings->degree, settings->gamma,
                                     settings->coef0};
    struct matrix *matrix = matrix_open(test_context, simd, formula, data_view(data), data->count,
                                        settings->cache_size * (1 << 20));
    require(matrix && matrix_prepare(matrix, SINGLE) && matrix_prepare(matrix, DOUBLE), "%s",
            csvm_context_message(test_context));
    return until_end(matrix, release_matrix);
}

uint32_t *every_point(size_t count)
{
    uint32_t *points = scratch(count, sizeof *points);
    for (uint32_t p = 0; p < count; p++)
        points[p] = p;
    return points;
}
