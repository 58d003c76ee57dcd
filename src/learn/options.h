/* What to train, and how. */
#ifndef LEARN_OPTIONS_H
#define LEARN_OPTIONS_H

#include "model/ring.h"
#include "simd/simd.h"

struct class_weight {
    double label, weight;
};

struct csvm_options {
    csvm_type type;
    struct kernel_formula formula;
    double cost, nu, epsilon, cache_size, tolerance;
    bool shrinking, probability, scale, wraps;
    csvm_folds folds;
    double gap; /* between the training and the test rows of a fold */
    uint32_t seed;
    size_t most_steps; /* 0 for the usual limit */
    struct class_weight *weights;
    size_t weight_count;
    csvm_ring ring; /* of size 0 unless it was listed */
    double period;  /* 0 unless given */
    int sectors;    /* 0 unless given */
    size_t width_rounds, region_rows, auto_folds;
    double budget;
    csvm_blend_part parts[CSVM_LARGEST_BLEND];
    size_t part_count;
    bool takes_median; /* least squares then predicts the median of its distribution */
    uint32_t given;    /* a bit for each csvm_option that was set */
};

static inline bool option_is_given(const csvm_options *options, csvm_option option)
{
    return options->given >> option & 1;
}

void options_set_defaults(csvm_options *options);
bool options_set(csvm_context *context, csvm_options *options, csvm_option option, double value);
double options_get(const csvm_options *options, csvm_option option);
bool options_weigh_class(csvm_context *context, csvm_options *options, double label, double weight);

/* Makes the part the options' own kernel, gamma and C. */
void options_take_part(csvm_options *options, csvm_blend_part part);
bool options_blend(csvm_context *context, csvm_options *options, csvm_blend_part part);
/* In place of any list, period and sectors. */
void options_fix_ring(csvm_options *options, const csvm_ring *ring);

struct option_fault {
    const char *option, *words; /* NULL if there is none */
};

/* The first fault, in LIBSVM's words, among the values that matter for the type and kernel. */
struct option_fault options_fault(const csvm_options *options);

#endif
