#include "select/scores.h"

#include <math.h>

#include "base/memory.h"
#include "model/codes.h"
#include "model/types.h"

void scores_clear(csvm_scores *scores, csvm_type type, const csvm_ring *ring)
{
    *scores = (csvm_scores){.ring = *ring, .type = type};
}

csvm_scores *scores_new(csvm_context *context, csvm_type type, const csvm_ring *ring)
{
    csvm_scores *scores = allocate(context, 1, sizeof *scores);
    if (scores)
        scores_clear(scores, type, ring);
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
        if (outputs_of(scores->type) == NUMBER)
            add_number(scores, truth, label);
        return;
    }
    int place = ring_place(ring, truth);
    int predicted = ring_place(ring, label);
    if (place < 0 || predicted < 0) {
        scores->off_ring++;
        return;
    }
    int steps = ring_distance(ring->size, place, predicted);
    scores->scored++;
    scores->correct += steps == 0;
    scores->steps += (size_t)steps;
    scores->large_errors += steps == ring->size / 2;
    if (ring->period > 0)
        scores->arcs += ring_arc(ring, truth, angle);
}

bool score_is_mean(csvm_score score, csvm_type type, const csvm_ring *ring)
{
    switch (score) {
    case CSVM_ACCURACY:
        return outputs_of(type) != NUMBER;
    case CSVM_CIRCULAR_MAE:
    case CSVM_LARGE_ERRORS:
        return ring->size > 0;
    case CSVM_ANGULAR_ERROR:
        return ring->period > 0;
    case CSVM_SQUARED_ERROR:
        return outputs_of(type) == NUMBER;
    default:
        return false;
    }
}

double scores_sum(const csvm_scores *scores, csvm_score score)
{
    switch (score) {
    case CSVM_ROWS_SCORED:
        return (double)scores->scored;
    case CSVM_ROWS_OFF_RING:
        return (double)scores->off_ring;
    case CSVM_ROWS_CORRECT:
    case CSVM_ACCURACY:
        return (double)scores->correct;
    case CSVM_CIRCULAR_MAE:
        return (double)scores->steps;
    case CSVM_LARGE_ERRORS:
        return (double)scores->large_errors;
    case CSVM_ANGULAR_ERROR:
        return scores->arcs;
    case CSVM_SQUARED_ERROR:
        return scores->squared_errors;
    default:
        return NAN;
    }
}

double score_of_sum(csvm_score score, double sum, size_t rows)
{
    double unit = score == CSVM_ACCURACY || score == CSVM_LARGE_ERRORS ? 100 : 1;
    return rows > 0 ? unit * sum / (double)rows : NAN;
}

double scores_get(const csvm_scores *scores, csvm_score score)
{
    if (score < CSVM_ACCURACY) /* a count */
        return scores_sum(scores, score);
    if (score_is_mean(score, scores->type, &scores->ring))
        return score_of_sum(score, scores_sum(scores, score), scores->scored);
    if (score != CSVM_SQUARED_CORRELATION ||
        !(scores->truth_spread > 0 && scores->label_spread > 0))
        return NAN;
    return scores->joint_spread / scores->truth_spread * scores->joint_spread /
           scores->label_spread;
}
