#include "tune/setting.h"

#include <float.h>
#include <math.h>

#include "kernel/formula.h"
#include "learn/pilot.h"
#include "learn/ring_choice.h"
#include "select/jobs.h"

enum { USUAL_SECTORS = 72, FINE_SECTORS = 360, SAMPLE_ROWS = 1000, FEWEST_WIDE_FEATURES = 1000 };

static const double SMALL_LOSS = 0.02;
static const double OFF_CENTRE = 0.05; /* of a sector: a label further out is on no grid */
static const double SPARSE = 0.3, VERY_SPARSE = 0.05; /* shares of values that are not 0 */

static void recut(csvm_ring *ring, int sectors)
{
    ring->size = sectors;
    ring->offset = 0;
    for (int place = 0; place < sectors; place++)
        ring->labels[place] = ring_angle(ring, place);
}

void refine_continuous_ring(csvm_ring *ring, double loss)
{
    if (ring->is_continuous && ring->size == USUAL_SECTORS && loss < SMALL_LOSS)
        recut(ring, FINE_SECTORS);
}

static bool are_centres(const struct training *training)
{
    const csvm_ring *ring = &training->ring;
    for (size_t i = 0; i < training->present.count; i++) {
        double label = training->data->labels[training->present.rows[i]];
        if (ring_arc(ring, label, ring->labels[ring_place(ring, label)]) >
            OFF_CENTRE * ring->period / ring->size)
            return false;
    }
    return true;
}

/* The solver's types pay for each sector, so they keep the usual ones. */
static void settle_ring(const struct training *training, csvm_options *options)
{
    csvm_ring ring = training->ring;
    ring.is_continuous = options->period > 0 && options->sectors == 0 &&
                         type_has(options->type, CSVM_IS_CIRCULAR) && !are_centres(training);
    if (ring.is_continuous && trainer_of(options->type) == ONE_LINEAR_SYSTEM)
        recut(&ring, USUAL_SECTORS);
    if (ring.size > 0)
        options_fix_ring(options, &ring);
}

struct texture {
    double density, largest;
};

static struct texture texture_of(csvm_context *context, const struct training *training,
                                 size_t features)
{
    struct view rows =
        view_select(data_view(training->data), training->present.rows, training->present.count);
    struct cursor cursor = {context};
    struct texture texture = {0};
    double cells = 0;
    for (size_t i = 0; i < rows.count; i += 1 + rows.count / SAMPLE_ROWS) {
        struct row row = view_row(&rows, i, &cursor);
        cells += (double)larger(features, 1);
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
            texture.density += entry->value != 0;
            texture.largest = fmax(texture.largest, fabs(entry->value));
        }
    }
    cursor_close(&cursor);
    texture.density /= cells;
    return texture;
}

/* Sparse values that are already small, such as a text's, would only have their rare features blown
 * up by scaling, and say too little about each for a width. */
static size_t settle_features(csvm_context *context, const struct training *training,
                              csvm_options *options)
{
    if (traits_of_kernel(&options->formula)->is_precomputed)
        return 0;
    size_t features = pilot_features(training);
    struct texture texture = texture_of(context, training, features);
    bool is_from_table = is_table(training->data->columns);
    if (!option_is_given(options, CSVM_SCALE))
        options->scale = is_from_table || texture.density > SPARSE || texture.largest > 1;
    bool is_too_wide = !is_from_table && features >= FEWEST_WIDE_FEATURES &&
                       texture.density < VERY_SPARSE && options->width_rounds == 0;
    return is_too_wide || features > MOST_WIDTHS ? 0 : features;
}

bool settle_automatic_options(csvm_context *context, const csvm_data *data, csvm_options *options,
                              size_t *features)
{
    if (!option_is_given(options, CSVM_TYPE) && (ring_is_given(options) || options->part_count > 0))
        options->type = CSVM_LEAST_SQUARES;
    if (!type_uses_labels(options->type))
        return fail(context, CSVM_BAD_OPTION,
                    "{auto} needs labels to score by, which {s %d} does not use",
                    (int)options->type);
    options->probability |= !option_is_given(options, CSVM_PROBABILITY);
    options->takes_median = true;
    if (!type_has(options->type, CSVM_USES_COST) && !option_is_given(options, CSVM_NU))
        options->nu = DBL_MIN;       /* feasible for any classes, until the search sets it */
    if (options->formula.gamma == 0) /* which asks for the default */
        options->given &= ~(1U << CSVM_GAMMA);
    options->given &=
        ~(1U << CSVM_SEED); /* here a seed draws the samples, and asks for no shuffled folds */
    csvm_context quiet = {.root = context_root(context)};
    struct job job;
    if (job_open(&job, &quiet, data, options, 0, ALL_HORIZONS)) {
        settle_ring(&job.training, options);
        *features = settle_features(&quiet, &job.training, options);
    }
    job_close(&job);
    context_pass_on(context, &quiet);
    return context_ok(context);
}
