/* csvm.h in one line a call. Any failure fails the test, and results last until it ends. */
#ifndef TESTS_LEARNING_H
#define TESTS_LEARNING_H

#include "samples.h"

enum { TYPES = CSVM_CIRCULAR_SVR + 1, LIBSVM_TYPES = CSVM_NU_SVR + 1 };

struct settings {
    csvm_type type;
    csvm_kernel kernel;
    int degree;
    double gamma, coef0, cost, nu, epsilon, tolerance, cache_size;
    bool shrinking, probability;
    double heavy_label, heavy_weight; /* as -w, unless the weight is 0 */
    const char *ring;                 /* these three are not given if 0 */
    double period;
    int sectors;
};

struct predictions {
    size_t outputs;
    double *labels, *values;
    double *angles; /* NULL without a ring */
};

/* RBF with gamma = 1, and otherwise near the defaults. */
struct settings usual_settings(csvm_type type);
csvm_options *options_from(const struct settings *settings);

csvm_model *train(const struct sample *sample, const struct settings *settings);
struct predictions predict(const csvm_model *model, const struct sample *sample);
void require_same_predictions(struct predictions found, struct predictions expected, int rows);

const char *model_text(const csvm_model *model);
csvm_model *model_from_text(const char *text);
csvm_model *load_model(const char *path);

#endif
