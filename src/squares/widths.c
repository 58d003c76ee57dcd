#include "squares/widths.h"

#include <math.h>

#include "base/parallel.h"
#include "base/random.h"
#include "squares/slopes.h"

enum { SAMPLE_ROWS = 1500, SAMPLE_VALUES = 20000000, SLOPE_ROWS = 1024, MOST_SAMPLES = 3 };
enum { MOST_FITS = 12 }; /* many rounds get fewer samples */

/* The fit that gives the slopes. The widths hardly depend on these two. */
static const double PILOT_COST = 8;
static const double PILOT_GAMMA = 0.5; /* over the typical distance between two rows */
/* Of that distance. Between nearer rows the fit follows the noise, along idle features too. */
static const double PILOT_ROUNDING = 0.2;
static const double PILOT_ACCURACY = 1e-2;
static const double LEAST_SLOPE = 1e-6; /* of the mean, so that no width becomes 0 */

size_t widths_sample_size(size_t features)
{
    return smaller(SAMPLE_ROWS, SAMPLE_VALUES / larger(features, 1));
}

/* A feature with no width counts by its mean square. */
static void measure_variances(csvm_context *context, struct widening *widening,
                              const struct view *rows)
{
    size_t features = widening->rows.width_count;
    double count = (double)rows->count;
    double *means = widening->slopes;
    struct cursor cursor = {context};
    for (size_t i = 0; i < rows->count; i++) {
        struct row row = view_row(rows, i, &cursor);
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
            size_t j = (size_t)entry->index - 1;
            *(j < features ? &widening->variances[j] : &widening->total_variance) +=
                entry->value * entry->value / count;
            if (j < features)
                means[j] += entry->value / count;
        }
    }
    cursor_close(&cursor);
    for (size_t j = 0; j < features; j++) {
        widening->variances[j] = fmax(widening->variances[j] - means[j] * means[j], 0);
        widening->total_variance += widening->variances[j];
        widening->widths[j] = 1;
        means[j] = 0;
    }
    if (!(widening->total_variance > 1e-100))
        widening->total_variance = 1;
}

bool widening_open(csvm_context *context, struct pool *pool, struct widening *widening,
                   struct view rows, size_t features)
{
    *widening = (struct widening){rows, pool_take(context, pool, features, sizeof(double)),
                                  pool_take_zeroed(context, pool, features, sizeof(double)),
                                  pool_take_zeroed(context, pool, features, sizeof(double))};
    widening->rows.widths = features > 0 ? widening->widths : NULL;
    widening->rows.width_count = features;
    if (context_ok(context))
        measure_variances(context, widening, &rows);
    return context_ok(context);
}

bool widening_fit(csvm_context *context, struct widening *widening, struct width_targets targets,
                  struct view probes, double *outputs)
{
    struct ridge ridge;
    double distance = sqrt(2 * widening->total_variance);
    struct kernel_formula pilot = {CSVM_EXPONENTIAL, .gamma = PILOT_GAMMA / distance};
    probes.widths = widening->rows.widths;
    probes.width_count = widening->rows.width_count;
    bool ok =
        ridge_open(context, &ridge, pilot.kind, widening->rows, probes, targets.targets) &&
        (ridge_solve(&ridge, pilot, PILOT_COST, PILOT_ACCURACY, 0) ||
         fail_about(context, CSVM_BAD_INPUT, CSVM_OVERFLOW, NULL,
                    "the features are too large to learn widths from: give {scale}")) &&
        (probes.count == 0 || ridge_predict(&ridge, outputs)) &&
        ridge_slopes(&ridge, PILOT_ROUNDING * distance, smaller(SLOPE_ROWS, widening->rows.count),
                     targets.leading, widening->rows.width_count, widening->slopes);
    ridge_close(&ridge);
    return ok;
}

void widening_step(struct widening *widening)
{
    size_t features = widening->rows.width_count;
    double mean = 0;
    double before = 0;
    double after = 0;
    for (size_t j = 0; j < features; j++)
        mean += widening->slopes[j] / (double)features;
    if (!(mean > 0 && isfinite(mean)))
        return;
    for (size_t j = 0; j < features; j++) {
        before += widening->variances[j] * widening->widths[j] * widening->widths[j];
        widening->widths[j] *= sqrt(sqrt(widening->slopes[j] / mean + LEAST_SLOPE));
        after += widening->variances[j] * widening->widths[j] * widening->widths[j];
    }
    for (size_t j = 0; after > 0 && j < features; j++)
        widening->widths[j] *= sqrt(before / after);
}

struct learning {
    csvm_context *context;
    struct width_targets targets;
    size_t rounds;
    struct widening samples[MOST_SAMPLES];
};

static void widen_sample(void *job, size_t item)
{
    struct learning *learning = job;
    struct widening *widening = &learning->samples[item];
    for (size_t round = 0;
         round < learning->rounds &&
         widening_fit(learning->context, widening, learning->targets, (struct view){0}, NULL);
         round++)
        widening_step(widening);
}

bool widths_learn(csvm_context *context, struct view rows, struct width_targets targets,
                  size_t rounds, size_t features, double *widths)
{
    struct learning learning = {context, targets, rounds};
    struct pool pool = {0};
    struct random random = random_seeded(1);
    size_t size = smaller(rows.count, widths_sample_size(features));
    size_t samples =
        smaller(smaller(rows.count / size, MOST_SAMPLES), larger(MOST_FITS / larger(rounds, 1), 1));
    uint32_t *order = pool_copy(context, &pool, rows.which + rows.first, rows.count, sizeof *order);
    if (order)
        random_shuffle(&random, order, rows.count);
    rows.first = 0;
    for (size_t i = 0; i < samples && context_ok(context); i++)
        widening_open(context, &pool, &learning.samples[i],
                      view_select(rows, order + i * size, size), features);
    if (context_ok(context))
        parallel_for(context, samples, 1e3 * (double)(rounds * size * size), widen_sample,
                     &learning);
    for (size_t j = 0; context_ok(context) && j < features; j++) {
        widths[j] = 0;
        for (size_t i = 0; i < samples; i++)
            widths[j] +=
                learning.samples[i].widths ? learning.samples[i].widths[j] / (double)samples : 0;
    }
    pool_free(&pool);
    return context_ok(context);
}
