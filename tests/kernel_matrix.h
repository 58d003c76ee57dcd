/* The library's kernel matrix, for tests of the layers below csvm.h. */
#ifndef TESTS_KERNEL_MATRIX_H
#define TESTS_KERNEL_MATRIX_H

#include "learning.h"

#include "kernel/matrix.h"

/* Prepared in both precisions. */
struct matrix *kernel_matrix_of(const struct sample *sample, const struct settings *settings,
                                const struct simd *simd);
struct matrix *kernel_matrix_of_view(struct view rows, const struct settings *settings,
                                     const struct simd *simd);

/* 0, 1 ... count - 1 */
uint32_t *every_point(size_t count);

#endif
