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
                              .seed = 1,
                              .auto_folds = 5};
}

static const char *unless_whole(double value, double least, double most, const char *fault)
{
    return is_whole(value, least, most) ? NULL : fault;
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
        return unless_whole(value, INT_MIN, INT_MAX, "the degree must be a whole number");
    case CSVM_SHRINKING:
        return unless_whole(value, 0, 1, "shrinking != 0 and shrinking != 1");
    case CSVM_PROBABILITY:
        return unless_whole(value, 0, 1, "probability != 0 and probability != 1");
    case CSVM_FOLDS:
        return unless_whole(value, 0, CSVM_FORWARD_FOLDS, "unknown kind of folds");
    case CSVM_GAP:
        return value >= 0 && isfinite(value) ? NULL : "the gap must be a number, 0 or more";
    case CSVM_SCALE:
    case CSVM_WRAP:
        return unless_whole(value, 0, 1, "neither 0 nor 1");
    case CSVM_SEED:
        return unless_whole(value, 0, INT_MAX - 1,
                            "the seed must be a whole number from 0 to 2^31 - 2");
    case CSVM_PERIOD:
        return is_period(value) ? NULL : "the period must be a number above 0";
    case CSVM_SECTORS:
        return unless_whole(value, CSVM_SMALLEST_RING, CSVM_LARGEST_RING,
                            "the sectors must be a whole number from 3 to 1440");
    case CSVM_WIDTH_ROUNDS:
        return unless_whole(value, 0, 100, "the rounds must be a whole number from 0 to 100");
    case CSVM_REGION_ROWS:
        return value == 0 || is_whole(value, 50, 100000) ? NULL
                                                         : "a region has from 50 to 100,000 rows";
    case CSVM_BUDGET:
        return value >= 0 ? NULL : "the budget must be a number of seconds";
    case CSVM_AUTO_FOLDS:
        return unless_whole(value, 2, INT_MAX, "cross-validation needs 2 folds or more");
    case CSVM_STEP_LIMIT:
        return unless_whole(value, 0, 0x1p53, "the limit must be a whole number, 0 or more");
    case CSVM_COST:
    case CSVM_CACHE_SIZE:
        return isnan(value) ? "not a number" : NULL;
    default:
        return isfinite(value) ? NULL : "not a finite number";
    }
}

enum storage { AS_DOUBLE, AS_INT, AS_BOOL, AS_SIZE };

#define FIELD(name) offsetof(csvm_options, name)

static const struct field {
    const char *name; /* svm-train's, which is the subject of a failure */
    size_t offset;
    enum storage storage;
} FIELDS[] = {
    [CSVM_TYPE] = {"s", FIELD(type), AS_INT},
    [CSVM_KERNEL] = {"t", FIELD(formula.kind), AS_INT},
    [CSVM_DEGREE] = {"d", FIELD(formula.degree), AS_INT},
    [CSVM_GAMMA] = {"g", FIELD(formula.gamma), AS_DOUBLE},
    [CSVM_COEF0] = {"r", FIELD(formula.coef0), AS_DOUBLE},
    [CSVM_COST] = {"c", FIELD(cost), AS_DOUBLE},
    [CSVM_NU] = {"n", FIELD(nu), AS_DOUBLE},
    [CSVM_EPSILON] = {"p", FIELD(epsilon), AS_DOUBLE},
    [CSVM_PROBABILITY] = {"b", FIELD(probability), AS_BOOL},
    [CSVM_CACHE_SIZE] = {"m", FIELD(cache_size), AS_DOUBLE},
    [CSVM_TOLERANCE] = {"e", FIELD(tolerance), AS_DOUBLE},
    [CSVM_SHRINKING] = {"h", FIELD(shrinking), AS_BOOL},
    [CSVM_SCALE] = {"scale", FIELD(scale), AS_BOOL},
    [CSVM_SEED] = {"seed", FIELD(seed), AS_INT},
    [CSVM_FOLDS] = {"folds", FIELD(folds), AS_INT},
    [CSVM_PERIOD] = {"period", FIELD(period), AS_DOUBLE},
    [CSVM_SECTORS] = {"sectors", FIELD(sectors), AS_INT},
    [CSVM_STEP_LIMIT] = {"step-limit", FIELD(most_steps), AS_SIZE},
    [CSVM_WRAP] = {"wrap", FIELD(wraps), AS_BOOL},
    [CSVM_GAP] = {"gap", FIELD(gap), AS_DOUBLE},
    [CSVM_WIDTH_ROUNDS] = {"widths", FIELD(width_rounds), AS_SIZE},
    [CSVM_REGION_ROWS] = {"region", FIELD(region_rows), AS_SIZE},
    [CSVM_BUDGET] = {"budget", FIELD(budget), AS_DOUBLE},
    [CSVM_AUTO_FOLDS] = {"v", FIELD(auto_folds), AS_SIZE},
};

static const struct field *field_of(csvm_option option)
{
    return (size_t)option < sizeof FIELDS / sizeof *FIELDS ? &FIELDS[option] : NULL;
}

bool options_set(csvm_context *context, csvm_options *options, csvm_option option, double value)
{
    const struct field *field = field_of(option);
    if (!field)
        return fail(context, CSVM_BAD_OPTION, "unknown option %d", (int)option);
    const char *fault = value_fault(option, value);
    if (fault)
        return fail_about(context, CSVM_BAD_OPTION, CSVM_OUT_OF_RANGE, field->name, "%s", fault);
    void *to = (char *)options + field->offset;
    if (field->storage == AS_DOUBLE)
        *(double *)to = value;
    else if (field->storage == AS_INT)
        *(int *)to = (int)value;
    else if (field->storage == AS_BOOL)
        *(bool *)to = value != 0;
    else
        *(size_t *)to = (size_t)value;
    options->given |= 1U << option;
    return true;
}

double options_get(const csvm_options *options, csvm_option option)
{
    const struct field *field = field_of(option);
    if (!field)
        return NAN;
    const void *from = (const char *)options + field->offset;
    return field->storage == AS_DOUBLE ? *(const double *)from
           : field->storage == AS_INT  ? *(const int *)from
           : field->storage == AS_BOOL ? *(const bool *)from
                                       : (double)*(const size_t *)from;
}

void options_take_part(csvm_options *options, csvm_blend_part part)
{
    options->formula.kind = part.kernel;
    options->formula.gamma = part.gamma;
    options->cost = part.cost;
}

bool options_blend(csvm_context *context, csvm_options *options, csvm_blend_part part)
{
    const struct kernel_traits *kernel = kernel_traits((int)part.kernel);
    if (!kernel || kernel->is_precomputed ||
        !(part.gamma > 0 && isfinite(part.gamma) && part.cost > 0))
        return fail(context, CSVM_BAD_OPTION,
                    "each part of {blend} needs a kernel that is not precomputed, and a gamma and "
                    "a C above 0");
    if (options->part_count == CSVM_LARGEST_BLEND)
        return fail(context, CSVM_BAD_OPTION, "{blend} has at most %d parts", CSVM_LARGEST_BLEND);
    options->parts[options->part_count++] = part;
    return true;
}

void options_fix_ring(csvm_options *options, const csvm_ring *ring)
{
    options->ring = *ring;
    options->period = 0;
    options->sectors = 0;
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

/* Options that are each sound, but not together. */
static struct option_fault clash_of(const csvm_options *options, const struct kernel_traits *kernel)
{
    if (options->scale && kernel->is_precomputed)
        return (struct option_fault){"scale", "a precomputed kernel cannot be scaled"};
    if (options->width_rounds > 0 && (kernel->is_precomputed || !type_uses_labels(options->type)))
        return (struct option_fault){
            "widths",
            "widths need labels and features, so no one-class type or precomputed kernel"};
    if (options->part_count + options->region_rows > 0 &&
        (kernel->is_precomputed || trainer_of(options->type) != ONE_LINEAR_SYSTEM))
        return (struct option_fault){
            options->part_count > 0 ? "blend" : "region",
            "a blend or regions need type 10, least squares, and a kernel that is not precomputed"};
    return (struct option_fault){0};
}

struct option_fault options_fault(const csvm_options *options)
{
    csvm_type type = options->type;
    struct kernel_formula formula = options->formula;
    const struct kernel_traits *kernel = traits_of_kernel(&formula);
    if (!type_name((int)type))
        return (struct option_fault){"s", "unknown svm type"};
    if (!kernel)
        return (struct option_fault){"t", "unknown kernel type"};
    if (kernel->has_gamma && !(formula.gamma >= 0))
        return (struct option_fault){"g", "gamma < 0"};
    if (kernel->has_degree && formula.degree < 0)
        return (struct option_fault){"d", "degree of polynomial kernel < 0"};
    if (!(options->cache_size > 0))
        return (struct option_fault){"m", "cache_size <= 0"};
    if (!(options->tolerance > 0))
        return (struct option_fault){"e", "eps <= 0"};
    if (type_has(type, CSVM_USES_COST) && !(options->cost > 0))
        return (struct option_fault){"c", "C <= 0"};
    if (type_has(type, CSVM_USES_NU) && !(options->nu > 0 && options->nu <= 1))
        return (struct option_fault){"n", "nu <= 0 or nu > 1"};
    if (type_has(type, CSVM_USES_EPSILON) && !(options->epsilon >= 0))
        return (struct option_fault){"p", "p < 0"};
    if (type_has(type, CSVM_USES_NU | CSVM_USES_COST) && isinf(options->cost))
        return (struct option_fault){"c", "nu-SVR needs a finite C"};
    return clash_of(options, kernel);
}
