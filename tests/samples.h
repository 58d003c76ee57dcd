/* Seeded random problems: noisy views of a point on a circle. */
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

#include "harness.h"
#include "svm.h"

enum labelling {
    CLASS_LABELS, /* 1 ... classes, in turn */
    ANGLE_LABELS, /* the point's angle, in [0, 360) */
    REAL_LABELS   /* a noisy function of it */
};

struct shape {
    int seed, rows, columns, classes;
    int nonzeros; /* per row; 0 for dense */
    int missing;  /* a label that has no rows, or 0 */
    enum labelling labelling;
    bool noise_free;
    bool duplicates; /* some rows repeat the features of others, whatever their labels */
    bool weighted;   /* each row has a weight, and some weights are 0 */
};

/* Rows have a squared norm near 1, so gamma = 1 suits them. */
struct sample {
    int rows, columns;
    struct svm_node **x;
    double *y;
    double *weights; /* NULL for all 1 */
};

struct sample sample_draw(struct shape shape);
/* With labels that suit the type. */
struct sample sample_for(csvm_type type, struct shape shape);
/* The rows that `which` lists. They are shared, and their labels are copied. */
struct sample sample_select(const struct sample *sample, const int *which, int count);

csvm_data *sample_data(const struct sample *sample);
void sample_write(const struct sample *sample, const char *path);

#endif
