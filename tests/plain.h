/* The mathematics, written out plainly. It shares no code with the library that it checks. */
#ifndef TESTS_PLAIN_H
#define TESTS_PLAIN_H

#include "learning.h"

double plain_kernel(const struct settings *settings, const struct svm_node *a,
                    const struct svm_node *b);
/* [i * b->rows + j] = K(row i of a, row j of b) */
double *plain_kernel_matrix(const struct settings *settings, const struct sample *a,
                            const struct sample *b);
/* The rows of `sample` in the form that the precomputed kernel takes. */
struct sample plain_precomputed(const struct settings *settings, const struct sample *sample,
                                const struct sample *training);

int plain_distance(int size, int place, int other);
int plain_columns(int size);
/* The angle of the normal to a column's line. Columns count from 0. */
double plain_normal(int size, int column);
/* The side of that line on which the centre of the place lies, or 0 if it lies on it. */
int plain_code(int size, int place, int column);

#endif
