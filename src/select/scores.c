#include "select/scores.h"

#include <math.h>
#include <string.h>

#include "data/columns.h"
#include "model/codes.h"

enum need { NO_NEED, NEEDS_CLASSES, NEEDS_NUMBERS, NEEDS_RING, NEEDS_PERIOD };

static const struct {
    const char *name;
    enum need need;
    bool is_error, is_percentage;
} SCORES[SCORE_COUNT] = {
    [CSVM_ACCURACY] = {"accuracy", NEEDS_CLASSES, .is_percentage = true},
    [CSVM_CIRCULAR_MAE] = {"circular-mae", NEEDS_RING, .is_error = true},
    [CSVM_LARGE_ERRORS] = {"large-errors", NEEDS_RING, .is_error = true, .is_percentage = true},
    [CSVM_ANGULAR_ERROR] = {"angular-error", NEEDS_PERIOD, .is_error = true},
    [CSVM_SQUARED_ERROR] = {"mse", NEEDS_NUMBERS, .is_error = true},
    [CSVM_SQUARED_CORRELATION] = {NULL, NEEDS_NUMBERS},
    [CSVM_CIRCULAR_CRPS] = {"crps", NEEDS_RING, .is_error = true},
    [CSVM_ARC_COVERAGE] = {NULL, NEEDS_RING, .is_percentage = true},
    [CSVM_ARC_WIDTH] = {NULL, NEEDS_RING, .is_error = true},
};

const char *score_name(csvm_score score)
{
    return (size_t)score < SCORE_COUNT ? SCORES[score].name : NULL;
}

bool score_is_error(csvm_score score)
{
    return (size_t)score < SCORE_COUNT && SCORES[score].is_error;
}

bool score_applies(csvm_score score, csvm_type type, const csvm_ring *ring)
{
    if ((size_t)score >= SCORE_COUNT)
        return false;
    bool is_met[] = {[NO_NEED] = true,
                     [NEEDS_CLASSES] = !type_has(type, CSVM_IS_REGRESSION),
                     [NEEDS_NUMBERS] = type_has(type, CSVM_IS_REGRESSION),
                     [NEEDS_RING] = ring->size > 0,
                     [NEEDS_PERIOD] = ring->period > 0};
    return is_met[SCORES[score].need];
}

csvm_score usual_score(csvm_type type, const csvm_ring *ring)
{
    if (ring->size > 0)
        return ring->period > 0 ? CSVM_ANGULAR_ERROR : CSVM_CIRCULAR_MAE;
    return type_has(type, CSVM_IS_REGRESSION) ? CSVM_SQUARED_ERROR : CSVM_ACCURACY;
}

void scores_clear(csvm_scores *scores, csvm_type type, const csvm_ring *ring)
{
    *scores = (csvm_scores){.ring = *ring, .type = type, .class_count = (size_t)ring->size};
    for (int place = 0; place < ring->size; place++)
        scores->places[place] = place;
}

csvm_scores *scores_new(csvm_context *context, csvm_type type, const csvm_ring *ring)
{
    csvm_scores *scores = allocate(context, 1, sizeof *scores);
    if (scores)
        scores_clear(scores, type, ring);
    return scores;
}

void scores_follow_model(csvm_scores *scores, const csvm_model *model)
{
    if (scores->ring.size == 0)
        return;
    scores->class_count = model->decoder.class_count;
    for (size_t c = 0; c < scores->class_count; c++)
        scores->places[c] = ring_place(&scores->ring, model->labels[c]);
}

static void add(csvm_scores *scores, csvm_score score, double value, double weight)
{
    scores->means[score].sum += weight * value;
    scores->means[score].weight += weight;
}

static void add_number(csvm_scores *scores, double truth, double label, double weight)
{
    add(scores, CSVM_SQUARED_ERROR, (label - truth) * (label - truth), weight);
    double total = scores->means[CSVM_SQUARED_ERROR].weight;
    double truth_step = weight * (truth - scores->mean_truth);
    double label_step = weight * (label - scores->mean_label);
    scores->mean_truth += truth_step / total;
    scores->mean_label += label_step / total;
    scores->truth_spread += truth_step * (truth - scores->mean_truth);
    scores->label_spread += label_step * (label - scores->mean_label);
    scores->joint_spread += truth_step * (label - scores->mean_label);
}

/* One step of the ring, in the labels' unit. */
static double step_of(const csvm_ring *ring)
{
    return ring->period > 0 ? ring->period / ring->size : 1;
}

/* E d(X, truth) - E d(X, X') / 2, where d is the distance round the ring, and X and X' are drawn
 * from the classes' centres. Two places that are d steps apart are separated by 2 d of the half
 * rings, so E d(X, X') is the sum of P (1 - P) over those, where P is a half ring's probability. */
static double circular_crps(const csvm_scores *scores, const double *probabilities, double truth)
{
    const csvm_ring *ring = &scores->ring;
    int size = ring->size;
    int true_place = ring_place(ring, truth);
    double by_place[CSVM_LARGEST_RING];
    memset(by_place, 0, (size_t)size * sizeof *by_place);
    for (size_t c = 0; c < scores->class_count; c++)
        by_place[scores->places[c]] = probabilities[c];
    double half = 0;
    for (int place = 0; place < size / 2; place++)
        half += by_place[place];
    double error = 0;
    double spread = 0;
    for (int place = 0; place < size; place++) {
        error += by_place[place] * (ring->period > 0 ? ring_arc(ring, truth, ring->labels[place])
                                                     : ring_distance(size, true_place, place));
        spread += half * (1 - half);
        half += by_place[(place + size / 2) % size] - by_place[place];
    }
    return error - step_of(ring) * spread / 2;
}

static void add_arc(csvm_scores *scores, double truth, const double *ends, double weight)
{
    const csvm_ring *ring = &scores->ring;
    if (ring->is_continuous) {
        double width = wrapped_angle(ends[1] - ends[0], ring->period);
        add(scores, CSVM_ARC_COVERAGE, wrapped_angle(truth - ends[0], ring->period) <= width,
            weight);
        add(scores, CSVM_ARC_WIDTH, width, weight);
        return;
    }
    int place = ring_place(ring, truth);
    int first = ring_place(ring, ends[0]);
    int steps = (ring_place(ring, ends[1]) - first + ring->size) % ring->size;
    add(scores, CSVM_ARC_COVERAGE, (place - first + ring->size) % ring->size <= steps, weight);
    add(scores, CSVM_ARC_WIDTH, (steps + 1) * step_of(ring), weight);
}

static void add_hit(csvm_scores *scores, bool is_correct, double weight)
{
    add(scores, CSVM_ROWS_SCORED, 1, 1);
    add(scores, CSVM_ROWS_CORRECT, is_correct, 1);
    add(scores, CSVM_ACCURACY, is_correct, weight);
}

static void add_on_ring(csvm_scores *scores, double truth, double weight,
                        const csvm_predictions *predictions, size_t at)
{
    const csvm_ring *ring = &scores->ring;
    int place = ring_place(ring, truth);
    int predicted = ring_place(ring, predictions->labels[at]);
    if (place < 0 || predicted < 0) {
        add(scores, CSVM_ROWS_OFF_RING, 1, 1);
        return;
    }
    int steps = ring_distance(ring->size, place, predicted);
    const double *angles = predictions->angles ? predictions->angles : predictions->labels;
    add_hit(scores, steps == 0, weight);
    add(scores, CSVM_CIRCULAR_MAE, steps, weight);
    add(scores, CSVM_LARGE_ERRORS, steps == ring->size / 2, weight);
    if (ring->period > 0)
        add(scores, CSVM_ANGULAR_ERROR, ring_arc(ring, truth, angles[at]), weight);
    if (predictions->probabilities)
        add(scores, CSVM_CIRCULAR_CRPS,
            circular_crps(scores, predictions->probabilities + at * scores->class_count, truth),
            weight);
    if (predictions->arcs)
        add_arc(scores, truth, predictions->arcs + 2 * at, weight);
}

void scores_add(csvm_scores *scores, double truth, double weight,
                const csvm_predictions *predictions, size_t at)
{
    if (weight == 0)
        return;
    if (scores->ring.size > 0) {
        add_on_ring(scores, truth, weight, predictions, at);
        return;
    }
    add_hit(scores, predictions->labels[at] == truth, weight);
    if (type_has(scores->type, CSVM_IS_REGRESSION))
        add_number(scores, truth, predictions->labels[at], weight);
}

void scores_add_rows(csvm_scores *scores, size_t rows, const double *truth, const double *weights,
                     const csvm_predictions *predictions)
{
    for (size_t at = 0; at < rows; at++)
        scores_add(scores, truth[at], weights ? weights[at] : 1, predictions, at);
}

double score_of_mean(csvm_score score, struct mean mean)
{
    return mean.weight > 0 ? (SCORES[score].is_percentage ? 100 : 1) * mean.sum / mean.weight : NAN;
}

double scores_get(const csvm_scores *scores, csvm_score score)
{
    if (!score_applies(score, scores->type, &scores->ring))
        return NAN;
    if (SCORES[score].need == NO_NEED) /* a count */
        return scores->means[score].sum;
    if (score != CSVM_SQUARED_CORRELATION)
        return score_of_mean(score, scores->means[score]);
    if (!(scores->truth_spread > 0 && scores->label_spread > 0))
        return NAN;
    return scores->joint_spread / scores->truth_spread * scores->joint_spread /
           scores->label_spread;
}
