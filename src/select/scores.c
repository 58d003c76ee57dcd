#include "select/scores.h"

#include <math.h>

#include "base/memory.h"
#include "model/codes.h"
#include "model/types.h"

csvm_scores *scores_new(csvm_context *context, csvm_type type, const csvm_ring *ring)
{
    csvm_scores *scores = allocate(context, 1, sizeof *scores);
    if (scores) {
        scores->ring = *ring;
        scores->is_regression = outputs_of(type) == NUMBER;
    }
    return scores;
}

static void add_number(csvm_scores *scores, double truth, double label)
{
    double truth_step = truth - scores->mean_truth;
    double label_step = label - scores->mean_label;
    scores->squared_errors += (label - truth) * (label - truth);
    scores->mean_truth += truth_step / (double)scores->scored;
    scores->mean_label += label_step / (double)scores->scored;
    scores->truth_spread += truth_step * (truth - scores->mean_truth);
    scores->label_spread += label_step * (label - scores->mean_label);
    scores->joint_spread += truth_step * (label - scores->mean_label);
}

void scores_add(csvm_scores *scores, double truth, double label, double angle)
{
    const csvm_ring *ring = &scores->ring;
    if (ring->size == 0) {
        scores->scored++;
        scores->correct += label == truth;
        if (scores->is_regression)
            add_number(scores, truth, label);
        return;
    }
    int place = ring_place(ring, truth);
    if (place < 0) {
        scores->off_ring++;
        return;
    }
    int steps = ring_distance(ring->size, place, ring_place(ring, label));
    scores->scored++;
    scores->correct += steps == 0;
    scores->steps += (size_t)steps;
    scores->large_errors += steps == ring->size / 2;
    if (ring->period > 0)
        scores->arcs += ring_arc(ring, truth, angle);
}

double scores_get(const csvm_scores *scores, csvm_score score)
{
    double rows = scores->scored > 0 ? (double)scores->scored : NAN;
    double ring_rows = scores->ring.size > 0 ? rows : NAN;
    switch (score) {
    case CSVM_ROWS_SCORED:
        return (double)scores->scored;
    case CSVM_ROWS_OFF_RING:
        return (double)scores->off_ring;
    case CSVM_ROWS_CORRECT:
        return (double)scores->correct;
    case CSVM_ACCURACY:
        return scores->is_regression ? NAN : (double)scores->correct / rows * 100;
    case CSVM_CIRCULAR_MAE:
        return (double)scores->steps / ring_rows;
    case CSVM_LARGE_ERRORS:
        return 100 * (double)scores->large_errors / ring_rows;
    case CSVM_ANGULAR_ERROR:
        return scores->ring.period > 0 ? scores->arcs / rows : NAN;
    case CSVM_SQUARED_ERROR:
        return scores->is_regression ? scores->squared_errors / rows : NAN;
    case CSVM_SQUARED_CORRELATION:
        return scores->truth_spread > 0 && scores->label_spread > 0
                   ? scores->joint_spread / scores->truth_spread * scores->joint_spread /
                         scores->label_spread
                   : NAN;
    }
    return NAN;
}
