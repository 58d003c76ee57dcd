#include "learn/options.h"

#include <limits.h>

#include "base/memory.h"
#include "base/number.h"
#include "data/columns.h"
#include "kernel/formula.h"
#include "model/types.h"

void options_set_defaults(csvm_options *options)
{
    *options = (csvm_options){.type = CSVM_C_SVC,
                              .formula = {.kind = CSVM_RBF, .degree = 3},
                              .cost = 1,
                              .nu = 0.5,
                              .epsilon = 0.1,
                              .cache_size = 100,
                              .tolerance = 1e-3,
                              .shrinking = true,
                              .seed = 1};
}

/* Only what no type could use is refused here, as the type may be set later. */
static const char *value_fault(csvm_option option, double value)
{
    switch (option) {
    case CSVM_TYPE:
        return is_whole(value, 0, INT_MAX) && type_name((int)value) ? NULL : "unknown svm type";
    case CSVM_KERNEL:
        return is_whole(value, 0, INT_MAX) && kernel_name((int)value) ? NULL
                                                                      : "unknown kernel type";
    case CSVM_DEGREE:
        return is_whole(value, INT_MIN, INT_MAX) ? NULL : "the degree must be a whole number";
    case CSVM_SHRINKING:
        return is_whole(value, 0, 1) ? NULL : "shrinking != 0 and shrinking != 1";
    case CSVM_PROBABILITY:
        return is_whole(value, 0, 1) ? NULL : "probability != 0 and probability != 1";
    case CSVM_FOLDS:
        return is_whole(value, 0, CSVM_SHUFFLED_FOLDS) ? NULL : "unknown kind of folds";
    case CSVM_SCALE:
        return is_whole(value, 0, 1) ? NULL : "neither 0 nor 1";
    case CSVM_SEED:
        return is_whole(value, 0, INT_MAX - 1)
                   ? NULL
                   : "the seed must be a whole number from 0 to 2^31 - 2";
    case CSVM_PERIOD:
        return is_period(value) ? NULL : "the period must be a number above 0";
    case CSVM_SECTORS:
        return is_whole(value, CSVM_SMALLEST_RING, CSVM_LARGEST_RING)
                   ? NULL
                   : "the sectors must be a whole number from 3 to 1440";
    case CSVM_STEP_LIMIT:
        return is_whole(value, 0, 0x1p53) ? NULL : "the limit must be a whole number, 0 or more";
    case CSVM_COST:
    case CSVM_CACHE_SIZE:
        return isnan(value) ? "not a number" : NULL;
    default:
        return isfinite(value) ? NULL : "not a finite number";
    }
}

bool options_set(csvm_context *context, csvm_options *options, csvm_option option, double value)
{
    const char *fault = value_fault(option, value);
    if (fault)
        return fail(context, CSVM_BAD_OPTION, "%s", fault);
    switch (option) {
    case CSVM_TYPE:
        options->type = (csvm_type)value;
        return true;
    case CSVM_KERNEL:
        options->formula.kind = (csvm_kernel)value;
        return true;
    case CSVM_DEGREE:
        options->formula.degree = (int)value;
        return true;
    case CSVM_GAMMA:
        options->formula.gamma = value;
        return true;
    case CSVM_COEF0:
        options->formula.coef0 = value;
        return true;
    case CSVM_COST:
        options->cost = value;
        return true;
    case CSVM_NU:
        options->nu = value;
        return true;
    case CSVM_EPSILON:
        options->epsilon = value;
        return true;
    case CSVM_PROBABILITY:
        options->probability = value != 0;
        return true;
    case CSVM_CACHE_SIZE:
        options->cache_size = value;
        return true;
    case CSVM_TOLERANCE:
        options->tolerance = value;
        return true;
    case CSVM_SHRINKING:
        options->shrinking = value != 0;
        return true;
    case CSVM_SCALE:
        options->scale = value != 0;
        return true;
    case CSVM_SEED:
        options->seed = (uint32_t)value;
        return true;
    case CSVM_FOLDS:
        options->folds = (csvm_folds)value;
        return true;
    case CSVM_PERIOD:
        options->period = value;
        return true;
    case CSVM_SECTORS:
        options->sectors = (int)value;
        return true;
    case CSVM_STEP_LIMIT:
        options->most_steps = (size_t)value;
        return true;
    }
    return fail(context, CSVM_BAD_OPTION, "unknown option %d", (int)option);
}

bool options_weigh_class(csvm_context *context, csvm_options *options, double label, double weight)
{
    if (!(weight >= 0 && isfinite(weight)))
        return fail(context, CSVM_BAD_OPTION, "a weight must be a finite number, 0 or more");
    struct class_weight *weights =
        resize(context, options->weights, options->weight_count + 1, sizeof *weights);
    if (!weights)
        return false;
    weights[options->weight_count++] = (struct class_weight){label, weight};
    options->weights = weights;
    return true;
}

const char *options_fault(const csvm_options *options)
{
    struct kernel_formula formula = options->formula;
    if (!type_name((int)options->type))
        return "unknown svm type";
    const struct kernel_traits *kernel = traits_of_kernel(&formula);
    if (!kernel)
        return "unknown kernel type";
    if (kernel->has_gamma && !(formula.gamma >= 0))
        return "gamma < 0";
    if (kernel->has_degree && formula.degree < 0)
        return "degree of polynomial kernel < 0";
    if (!(options->cache_size > 0))
        return "cache_size <= 0";
    if (!(options->tolerance > 0))
        return "eps <= 0";
    if (type_uses_cost(options->type) && !(options->cost > 0))
        return "C <= 0";
    if (type_uses_nu(options->type) && !(options->nu > 0 && options->nu <= 1))
        return "nu <= 0 or nu > 1";
    if (type_uses_epsilon(options->type) && !(options->epsilon >= 0))
        return "p < 0";
    if (options->type == CSVM_NU_SVR && isinf(options->cost))
        return "nu-SVR needs a finite C";
    if (options->scale && kernel->is_precomputed)
        return "a precomputed kernel cannot be scaled";
    return NULL;
}
