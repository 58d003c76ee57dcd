#include "model/decoder.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "model/moments.h"
#include "model/probability.h"
#include "model/softmax.h"

size_t decoder_scratch(const struct model_decoder *decoder, bool for_probabilities)
{
    bool couples = for_probabilities && type_is_by_pairs(decoder->type);
    return decoder->class_count * (couples ? decoder->class_count + 1 : SCORE_TERMS);
}

double decoder_predict(const struct model_decoder *decoder, const double *values, double *scratch,
                       double *probabilities)
{
    const struct output_kind *kind = outputs_of(decoder->type);
    if (!kind->decode)
        return values[0];
    double found =
        (double)(probabilities ? kind->probabilities(decoder, values, scratch, probabilities)
                               : kind->decode(decoder, values));
    return type_has(decoder->type, CSVM_HAS_CLASSES) ? found : found == 0 ? 1 : -1;
}

bool are_finite(const double *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= fabs(values[i]) < INFINITY;
    return finite;
}

size_t first_greatest(const double *values, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

/* ---- One against one ------------------------------------------------------------------------- */

static size_t count_pairs(size_t classes)
{
    return classes * (classes - 1) / 2;
}

/* As in LIBSVM, exactly 0 votes for the later class, and a tied count goes to the earlier. */
static size_t most_votes(const struct model_decoder *decoder, const double *values)
{
    size_t classes = decoder->class_count;
    size_t best = 0;
    size_t best_votes = 0;
    uint16_t votes[MOST_CLASSES];
    memset(votes, 0, classes * sizeof *votes);
    for (size_t first = 0; first < classes; first++) {
        size_t own = votes[first];
        for (size_t second = first + 1; second < classes; second++) {
            bool wins = *values++ > 0;
            own += wins;
            votes[second] += !wins;
        }
        if (own > best_votes) {
            best = first;
            best_votes = own;
        }
    }
    return best;
}

/* Each class's votes, plus the sum of its values squeezed into (-1/3, 1/3), as scikit-learn has it.
 */
static void vote_scores(const struct model_decoder *decoder, const double *values, double *scores)
{
    size_t classes = decoder->class_count;
    double *sums = scores + classes;
    memset(scores, 0, SCORE_TERMS * classes * sizeof *scores);
    for (size_t first = 0; first < classes; first++) {
        double votes = scores[first];
        double sum = sums[first];
        for (size_t second = first + 1; second < classes; second++, values++) {
            double wins = *values > 0;
            votes += wins;
            sum += *values;
            scores[second] += 1 - wins;
            sums[second] -= *values;
        }
        scores[first] = votes + sum / (3 * (fabs(sum) + 1));
    }
}

const struct output_kind PAIR_VOTES = {count_pairs,           most_votes,      NULL, vote_scores,
                                       coupled_probabilities, BY_PAIR_SIGMOIDS};

/* ---- One output ------------------------------------------------------------------------------ */

static size_t count_one(size_t classes)
{
    (void)classes;
    return 1;
}

static size_t is_outlier(const struct model_decoder *decoder, const double *values)
{
    (void)decoder;
    return values[0] <= 0;
}

const struct output_kind NOVELTY = {count_one, is_outlier, .probabilities = density_probabilities,
                                    BY_DENSITY_MARKS};
const struct output_kind PLAIN_NUMBER = {count_one, .calibration = BY_LAPLACE_SCALE};

/* ---- A point in the plane -------------------------------------------------------------------- */

static size_t count_two(size_t classes)
{
    (void)classes;
    return 2;
}

static struct plane_point plain_point(const struct model_decoder *decoder, const double *values)
{
    (void)decoder;
    return (struct plane_point){values[0], values[1]};
}

static size_t sector_class(const struct model_decoder *decoder, const double *values)
{
    return (size_t)sector_of((int)decoder->class_count, plain_point(decoder, values));
}

/* For a point f at an angle d from the class's centre, the terms are |f| cos d and |f| cos 2d. */
static void plane_scores(const struct model_decoder *decoder, const double *values, double *first)
{
    int size = (int)decoder->class_count;
    double *second = first + size;
    struct plane_point f = plain_point(decoder, values);
    double length = hypot(f.x, f.y);
    double half = direction_of_place(size, 0);
    double cosine = cos(half);
    double sine = sin(half);
    /* f as seen from the centre of class 0; each next centre is twice that turn further. */
    struct plane_point seen = {f.x * cosine + f.y * sine, f.y * cosine - f.x * sine};
    struct plane_point turn = {cosine * cosine - sine * sine, 2 * cosine * sine};
    for (int place = 0; place < size; place++) {
        first[place] = seen.x;
        second[place] = length > 0 ? 2 * (seen.x / length) * seen.x - length : 0;
        seen = (struct plane_point){seen.x * turn.x + seen.y * turn.y,
                                    seen.y * turn.x - seen.x * turn.y};
    }
}

const struct output_kind PLANE_POINT = {count_two,    sector_class,          plain_point,
                                        plane_scores, softmax_probabilities, BY_SOFTMAX};

/* ---- The columns of the code table ----------------------------------------------------------- */

static size_t count_columns(size_t classes)
{
    return (size_t)code_columns((int)classes);
}

static size_t nearest_code(const struct model_decoder *decoder, const double *values)
{
    return (size_t)code_decode((int)decoder->class_count, values);
}

static struct plane_point sum_of_normals(const struct model_decoder *decoder, const double *values)
{
    int size = (int)decoder->class_count;
    struct plane_point sum = {0, 0};
    for (int column = 0; column < code_columns(size); column++) {
        struct plane_point normal = column_normal(size, column);
        sum.x += values[column] * normal.x;
        sum.y += values[column] * normal.y;
    }
    return sum;
}

static void code_scores(const struct model_decoder *decoder, const double *values, double *terms)
{
    memset(terms, 0, SCORE_TERMS * decoder->class_count * sizeof *terms);
    code_agreements((int)decoder->class_count, values, terms);
}

const struct output_kind CODE_COLUMNS = {count_columns, nearest_code,          sum_of_normals,
                                         code_scores,   softmax_probabilities, BY_SOFTMAX};

/* ---- One against all ------------------------------------------------------------------------- */

static size_t count_classes(size_t classes)
{
    return classes > 2 ? classes : classes - 1;
}

double class_value(const struct model_decoder *decoder, const double *values, size_t which)
{
    if (decoder->class_count > 2)
        return values[which];
    return decoder->class_count == 1 ? 1 : which == 0 ? values[0] : -values[0];
}

static size_t greatest_class(const struct model_decoder *decoder, const double *values)
{
    return decoder->class_count == 2 ? values[0] < 0 : first_greatest(values, decoder->class_count);
}

static void own_scores(const struct model_decoder *decoder, const double *values, double *terms)
{
    for (size_t c = 0; c < decoder->class_count; c++) {
        terms[c] = class_value(decoder, values, c);
        terms[decoder->class_count + c] = 0;
    }
}

const struct output_kind CLASS_VALUES = {count_classes, greatest_class,        NULL,
                                         own_scores,    softmax_probabilities, BY_SOFTMAX};

/* ---- Trigonometric moments ------------------------------------------------------------------- */

static size_t count_moments(size_t classes)
{
    (void)classes;
    return MOMENT_COUNT;
}

static void moment_scores(const struct model_decoder *decoder, const double *values, double *scores)
{
    int size = (int)decoder->class_count;
    if (!decoder->takes_median) {
        moments_nearness(size, decoder->basis, values, scores);
        return;
    }
    moments_distribution(size, decoder->basis, decoder->density, values, scores + size);
    distribution_nearness(size, scores + size, scores);
}

static size_t nearest_class(const struct model_decoder *decoder, const double *values)
{
    double scores[SCORE_TERMS * CSVM_LARGEST_RING];
    moment_scores(decoder, values, scores);
    return first_greatest(scores, decoder->class_count);
}

static size_t moment_probabilities(const struct model_decoder *decoder, const double *values,
                                   double *scratch, double *probabilities)
{
    int size = (int)decoder->class_count;
    moments_distribution(size, decoder->basis, decoder->density, values, probabilities);
    if (decoder->takes_median)
        distribution_nearness(size, probabilities, scratch);
    else
        moments_nearness(size, decoder->basis, values, scratch);
    return first_greatest(scratch, decoder->class_count);
}

/* The median lies between classes, at the top of the parabola through the three best scores. */
static double nearest_place(const struct model_decoder *decoder, const double *values)
{
    size_t size = decoder->class_count;
    if (!decoder->takes_median) {
        double direction = moments_direction(values);
        return place_of_direction((int)size, (struct plane_point){cos(direction), sin(direction)});
    }
    double scores[SCORE_TERMS * CSVM_LARGEST_RING];
    moment_scores(decoder, values, scores);
    size_t best = first_greatest(scores, size);
    double before = scores[best] - scores[best > 0 ? best - 1 : size - 1];
    double after = scores[best] - scores[best + 1 < size ? best + 1 : 0];
    double place =
        (double)best + (before + after > 0 ? 0.499 * (before - after) / (before + after) : 0);
    return place < 0 ? fmod(place + (double)size, (double)size) : place;
}

const struct output_kind MOMENTS = {count_moments, nearest_class,        plain_point,
                                    moment_scores, moment_probabilities, BY_PROJECTION,
                                    nearest_place};
