#include "select/baselines.h"

#include <math.h>

#include "base/memory.h"
#include "data/columns.h"
#include "model/codes.h"
#include "select/scores.h"

/* Constant angles are tried every quarter of a degree. */
enum { ANGLE_BINS = 1440 };

struct csvm_baselines {
    csvm_ring ring;
    csvm_score metric;
    double rows, compared, no_change;
    double mean, squares; /* of numbers, by Welford's method */
    /* The true labels by class, by place or by bin of angles, with the mean label of each. */
    struct bin {
        double count, label;
    } bins[MOST_CLASSES];
    size_t bin_count;
};

csvm_baselines *baselines_new(csvm_context *context, csvm_type type, const csvm_ring *ring)
{
    csvm_baselines *baselines = allocate(context, 1, sizeof *baselines);
    if (!baselines)
        return NULL;
    baselines->ring = *ring;
    baselines->bin_count = ring->period > 0 ? ANGLE_BINS : (size_t)ring->size;
    baselines->metric = usual_score(type, ring);
    return baselines;
}

csvm_score baselines_metric(const csvm_baselines *baselines)
{
    return baselines->metric;
}

double baselines_score_row(const csvm_baselines *baselines, double truth, double answer)
{
    const csvm_ring *ring = &baselines->ring;
    if (isnan(truth) || isnan(answer))
        return NAN;
    if (ring->size == 0)
        return baselines->metric == CSVM_ACCURACY ? 100.0 * (truth == answer)
                                                  : (truth - answer) * (truth - answer);
    int place = ring_place(ring, truth);
    int other = ring_place(ring, answer);
    if (place < 0 || other < 0)
        return NAN;
    return ring->period > 0 ? ring_arc(ring, truth, answer)
                            : ring_distance(ring->size, place, other);
}

/* NULL if there is no room for one more class. */
static struct bin *bin_of(csvm_baselines *baselines, double truth)
{
    const csvm_ring *ring = &baselines->ring;
    if (ring->period > 0)
        return &baselines
                    ->bins[smaller((size_t)(truth / ring->period * ANGLE_BINS), ANGLE_BINS - 1)];
    if (ring->size > 0)
        return &baselines->bins[ring_place(ring, truth)];
    size_t at = 0;
    while (at < baselines->bin_count && baselines->bins[at].label != truth)
        at++;
    baselines->bin_count = smaller(larger(baselines->bin_count, at + 1), MOST_CLASSES);
    return at < MOST_CLASSES ? &baselines->bins[at] : NULL;
}

void baselines_add(csvm_baselines *baselines, double truth, double present, double weight)
{
    if (weight == 0 || isnan(baselines_score_row(baselines, truth, truth)))
        return;
    double score = baselines_score_row(baselines, truth, present);
    baselines->compared += isnan(score) ? 0 : weight;
    baselines->no_change += isnan(score) ? 0 : weight * score;
    baselines->rows += weight;
    if (baselines->metric == CSVM_SQUARED_ERROR) {
        double step = truth - baselines->mean;
        baselines->mean += weight * step / baselines->rows;
        baselines->squares += weight * step * (truth - baselines->mean);
        return;
    }
    truth = baselines->ring.period > 0 ? wrapped_angle(truth, baselines->ring.period) : truth;
    struct bin *bin = isfinite(truth) ? bin_of(baselines, truth) : NULL;
    if (bin) {
        bin->count += weight;
        bin->label += weight * (truth - bin->label) / bin->count;
    }
}

double baselines_no_change(const csvm_baselines *baselines)
{
    return baselines->compared > 0 ? baselines->no_change / baselines->compared : NAN;
}

/* The mean distance round a ring is least at one of the labels themselves. */
double baselines_best_constant(const csvm_baselines *baselines)
{
    if (baselines->metric == CSVM_SQUARED_ERROR)
        return baselines->squares / baselines->rows;
    const struct bin *end = baselines->bins + baselines->bin_count;
    double best = NAN;
    for (const struct bin *answer = baselines->bins; answer < end; answer++) {
        double sum = 0;
        for (const struct bin *bin = baselines->bins; answer->count > 0 && bin < end; bin++)
            sum += bin->count > 0
                       ? bin->count * baselines_score_row(baselines, bin->label, answer->label)
                       : 0;
        if (answer->count > 0)
            best = baselines->metric == CSVM_ACCURACY ? fmax(best, sum) : fmin(best, sum);
    }
    return best / baselines->rows;
}
