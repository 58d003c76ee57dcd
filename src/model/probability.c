#include "model/probability.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/member.h"

static const double LEAST_PAIR_PROBABILITY = 1e-7;
static const double COUPLING_TOLERANCE = 0.005; /* over the number of classes */
enum { FEWEST_SWEEPS_ALLOWED = 100 };

bool decoder_is_calibrated(const struct model_decoder *decoder)
{
    switch (outputs_of(decoder->type)->calibration) {
    case BY_PAIR_SIGMOIDS:
        return decoder->sigmoid_a && decoder->sigmoid_b;
    case BY_DENSITY_MARKS:
        return decoder->density_marks != NULL;
    case BY_LAPLACE_SCALE:
        return decoder->sigmoid_a != NULL;
    case BY_PROJECTION:
        return decoder->density != NULL;
    default:
        return decoder->softmax != NULL;
    }
}

bool decoder_has_probabilities(const struct model_decoder *decoder)
{
    return decoder_is_calibrated(decoder) && !type_has(decoder->type, CSVM_IS_REGRESSION);
}

double decoder_laplace_scale(const struct model_decoder *decoder)
{
    return type_has(decoder->type, CSVM_IS_REGRESSION) && decoder->sigmoid_a ? decoder->sigmoid_a[0]
                                                                             : 0;
}

double falling_sigmoid(double x)
{
    double small = exp(-fabs(x));
    return (x >= 0 ? small : 1) / (1 + small);
}

/* The probability of the pair's first class, given that it is one of the two (Platt 1999). */
static double pair_probability(const struct model_decoder *decoder, const double *values,
                               size_t pair)
{
    double p = falling_sigmoid(decoder->sigmoid_a[pair] * values[pair] + decoder->sigmoid_b[pair]);
    p = p > LEAST_PAIR_PROBABILITY ? p : LEAST_PAIR_PROBABILITY;
    return p < 1 - LEAST_PAIR_PROBABILITY ? p : 1 - LEAST_PAIR_PROBABILITY;
}

/* Lists the classes that had rows, and returns how many. */
static size_t list_present(const struct model_decoder *decoder, uint16_t *present)
{
    size_t k = decoder->class_count;
    bool is_absent[MOST_CLASSES];
    memset(is_absent, 0, k * sizeof *is_absent);
    for (size_t i = 0, pair = 0; i < k; i++)
        for (size_t j = i + 1; j < k; j++, pair++)
            if (decoder->sigmoid_a[pair] == 0 && fabs(decoder->sigmoid_b[pair]) == ABSENT_OFFSET)
                is_absent[decoder->sigmoid_b[pair] > 0 ? i : j] = true;
    size_t count = 0;
    for (size_t c = 0; c < k; c++)
        if (!is_absent[c] || (count == 0 && c + 1 == k))
            present[count++] = (uint16_t)c;
    return count;
}

/* p' M p is the sum over the pairs of k classes of (r_ji p_i - r_ij p_j)^2. */
static void fill_disagreement(const struct model_decoder *decoder, const double *values,
                              const uint16_t *classes, size_t k, double *m)
{
    for (size_t i = 0; i < k; i++)
        m[i * k + i] = 0;
    for (size_t i = 0; i < k; i++) {
        for (size_t j = i + 1; j < k; j++) {
            double r = pair_probability(decoder, values,
                                        pair_output(decoder->class_count, classes[i], classes[j]));
            m[i * k + i] += (1 - r) * (1 - r);
            m[j * k + j] += r * r;
            m[i * k + j] = m[j * k + i] = -r * (1 - r);
        }
    }
}

/* Sets mp = M p and `*level` = p' M p. Returns how far any of mp is from that. */
static double measure(size_t k, const double *m, const double *p, double *restrict mp,
                      double *level)
{
    for (size_t t = 0; t < k; t++)
        mp[t] = 0;
    for (size_t j = 0; j < k; j++)
        for (size_t t = 0; t < k; t++)
            mp[t] += m[j * k + t] * p[j];
    *level = 0;
    for (size_t t = 0; t < k; t++)
        *level += p[t] * mp[t];
    double worst = 0;
    for (size_t t = 0; t < k; t++)
        worst = fabs(mp[t] - *level) > worst ? fabs(mp[t] - *level) : worst;
    return worst;
}

/* Minimises p' M p over distributions (Wu, Lin and Weng 2004, second method). The stop is loose, so
 * only this very iteration gives LIBSVM's digits. */
static void couple(size_t k, const double *m, double *restrict mp, double *restrict p)
{
    for (size_t t = 0; t < k; t++)
        p[t] = 1 / (double)k;
    for (size_t sweep = 0; sweep < larger(FEWEST_SWEEPS_ALLOWED, k); sweep++) {
        double level = 0;
        if (measure(k, m, p, mp, &level) < COUPLING_TOLERANCE / (double)k)
            return;
        for (size_t t = 0; t < k; t++) {
            const double *row = m + t * k;
            double step = (level - mp[t]) / row[t];
            double shrink = 1 / (1 + step);
            level = (level + step * (step * row[t] + 2 * mp[t])) * shrink * shrink;
            p[t] += step;
            for (size_t j = 0; j < k; j++) {
                mp[j] = (mp[j] + step * row[j]) * shrink;
                p[j] *= shrink;
            }
        }
    }
}

size_t coupled_probabilities(const struct model_decoder *decoder, const double *values,
                             double *scratch, double *probabilities)
{
    size_t classes = decoder->class_count;
    uint16_t present[MOST_CLASSES];
    size_t k = list_present(decoder, present);
    if (k == 2) {
        probabilities[0] =
            pair_probability(decoder, values, pair_output(classes, present[0], present[1]));
        probabilities[1] = 1 - probabilities[0];
    } else {
        fill_disagreement(decoder, values, present, k, scratch + k);
        couple(k, scratch + k, scratch, probabilities);
    }
    for (size_t c = classes; c-- > 0;)
        probabilities[c] = k > 0 && present[k - 1] == c ? probabilities[--k] : 0;
    return first_greatest(probabilities, classes);
}

static double normal_probability(const double *marks, double value)
{
    if (value < marks[0])
        return 0.001;
    for (size_t i = 1; i < DENSITY_MARKS; i++)
        if (value < marks[i])
            return (double)i / DENSITY_MARKS;
    return 0.999;
}

size_t density_probabilities(const struct model_decoder *decoder, const double *values,
                             double *scratch, double *probabilities)
{
    (void)scratch;
    probabilities[0] = normal_probability(decoder->density_marks, values[0]);
    probabilities[1] = 1 - probabilities[0];
    return NOVELTY.decode(decoder, values);
}
