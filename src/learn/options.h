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
    bool has_seed;     /* it was set, which asks for shuffled folds */
    size_t most_steps; /* 0 for the usual limit */
    struct class_weight *weights;
    size_t weight_count;
    csvm_ring ring; /* of size 0 unless it was listed */
    double period;  /* 0 unless given */
    int sectors;    /* 0 unless given */
};

void options_set_defaults(csvm_options *options);
bool options_set(csvm_context *context, csvm_options *options, csvm_option option, double value);
double options_get(const csvm_options *options, csvm_option option);
bool options_weigh_class(csvm_context *context, csvm_options *options, double label, double weight);

struct option_fault {
    const char *option, *words; /* NULL if there is none */
};

/* The first fault, in LIBSVM's words, among the values that matter for the type and kernel. */
struct option_fault options_fault(const csvm_options *options);

#endif
