#include "model/moments.h"

#include <math.h>

#include "base/trigonometry.h"
#include "csvm_types.h"
#include "model/codes.h"

enum { TRIAL_DIRECTIONS = 8 * HARMONICS, NEWTON_STEPS = 4 };

/* The concentration of the tail is this much of the first moment, so that it stays broad. */
static const double TAIL_CONCENTRATION = 0.8;

static void next_harmonics(double cosine, double sine, double *moments)
{
    moments[0] = cosine;
    moments[1] = sine;
    for (size_t m = 2; m < MOMENT_COUNT; m += 2) {
        moments[m] = moments[m - 2] * cosine - moments[m - 1] * sine;
        moments[m + 1] = moments[m - 1] * cosine + moments[m - 2] * sine;
    }
}

void moments_of_direction(double direction, double *moments)
{
    struct cos_sin point = cos_sin(direction);
    next_harmonics(point.cos, point.sin, moments);
}

void moments_turn(double *moments, double angle)
{
    double turn[MOMENT_COUNT];
    moments_of_direction(angle, turn);
    for (size_t m = 0; m < MOMENT_COUNT; m += 2) {
        double cosine = moments[m];
        moments[m] = cosine * turn[m] - moments[m + 1] * turn[m + 1];
        moments[m + 1] = moments[m + 1] * turn[m] + cosine * turn[m + 1];
    }
}

void moments_basis(int size, double *basis)
{
    for (int place = 0; place < size; place++) {
        double moments[MOMENT_COUNT];
        moments_of_direction(direction_of_place(size, place), moments);
        for (int m = 0; m < MOMENT_COUNT; m++)
            basis[m * size + place] = moments[m];
    }
}

static void sum_series(int size, const double *basis, const double *moments, const double *weights,
                       double *restrict sums)
{
    for (int place = 0; place < size; place++)
        sums[place] = 0;
    for (int m = 0; m < MOMENT_COUNT; m++) {
        double amount = weights[m / 2] * moments[m];
        for (int place = 0; amount != 0 && place < size; place++)
            sums[place] += amount * basis[m * size + place];
    }
}

static const double NEARNESS[HARMONICS] = {1, 0, 1.0 / 9, 0, 1.0 / 25, 0, 1.0 / 49};

void moments_nearness(int size, const double *basis, const double *moments, double *restrict sums)
{
    sum_series(size, basis, moments, NEARNESS, sums);
}

double moments_loss(const double *moments, double direction)
{
    double truth[MOMENT_COUNT];
    double sum = 0;
    moments_of_direction(direction, truth);
    for (size_t m = 0; m < MOMENT_COUNT; m++)
        sum += NEARNESS[m / 2] * (moments[m] - truth[m]) * (moments[m] - truth[m]);
    return sum;
}

struct expansion {
    double value, slope, curvature;
};

static struct expansion nearness_at(const double *moments, double cosine, double sine)
{
    double at[MOMENT_COUNT];
    struct expansion sum = {0};
    next_harmonics(cosine, sine, at);
    for (int k = 1, m = 0; k <= HARMONICS; k += 2, m += 4) {
        double along = moments[m] * at[m] + moments[m + 1] * at[m + 1];
        sum.value += NEARNESS[k - 1] * along;
        sum.slope += (moments[m + 1] * at[m] - moments[m] * at[m + 1]) / k;
        sum.curvature -= along;
    }
    return sum;
}

double moments_direction(const double *moments)
{
    const double step = 2 * M_PI / TRIAL_DIRECTIONS;
    const struct plane_point turn = {cos(step), sin(step)};
    struct plane_point at = {1, 0};
    double best = 0;
    double greatest = -INFINITY;
    for (int trial = 0; trial < TRIAL_DIRECTIONS; trial++) {
        double value = nearness_at(moments, at.x, at.y).value;
        best = value > greatest ? trial * step : best;
        greatest = fmax(value, greatest);
        at = (struct plane_point){at.x * turn.x - at.y * turn.y, at.y * turn.x + at.x * turn.y};
    }
    double direction = best;
    for (int i = 0; i < NEWTON_STEPS; i++) {
        struct expansion here = nearness_at(moments, cos(direction), sin(direction));
        if (here.curvature < 0)
            direction =
                fmin(fmax(direction - here.slope / here.curvature, best - step), best + step);
    }
    return direction;
}

/* Lowers all by the level at which what stays above 0 sums to 1 (Michelot 1986). */
static void project_on_simplex(int size, double *values)
{
    double level = -INFINITY;
    for (int kept = size + 1, above = size; above < kept;) {
        double sum = 0;
        kept = level == -INFINITY ? size + 1 : above;
        above = 0;
        for (int place = 0; place < size; place++) {
            sum += values[place] > level ? values[place] : 0;
            above += values[place] > level;
        }
        if (above == 0)
            break;
        level = (sum - 1) / above;
    }
    for (int place = 0; place < size; place++)
        values[place] = values[place] > level ? values[place] - level : 0;
}

/* A wrapped Cauchy distribution about the first moment. */
static void add_tail(int size, const double *basis, double share, const double *moments,
                     double *restrict probabilities)
{
    double factor = TAIL_CONCENTRATION / fmax(hypot(moments[0], moments[1]), 1);
    struct plane_point centre = {factor * moments[0], factor * moments[1]};
    double base = 1 + centre.x * centre.x + centre.y * centre.y;
    double tail[CSVM_LARGEST_RING];
    double tail_sum = 0;
    double sum = 0;
    for (int place = 0; place < size; place++)
        tail[place] = 1 / (base - 2 * (centre.x * basis[place] + centre.y * basis[size + place]));
    for (int place = 0; place < size; place++) {
        tail_sum += tail[place];
        sum += probabilities[place];
    }
    double kept = sum > 0 ? (1 - share) / sum : 0;
    double added = (sum > 0 ? share : 1) / tail_sum;
    for (int place = 0; place < size; place++)
        probabilities[place] = kept * probabilities[place] + added * tail[place];
}

/* A ring of r classes has harmonics up to r / 2, and the last of those counts half. */
void moments_distribution(int size, const double *basis, const double *density,
                          const double *moments, double *restrict probabilities)
{
    double weights[HARMONICS];
    double decay = exp(-density[BLUR] * density[BLUR]);
    double weight = density[SHARPNESS] / size;
    double ratio = decay * sqrt(decay);
    for (int k = 1; k <= HARMONICS; k++) {
        weights[k - 1] = weight * ((2 * k < size) + (2 * k <= size));
        weight *= ratio;
        ratio *= decay;
    }
    sum_series(size, basis, moments, weights, probabilities);
    project_on_simplex(size, probabilities);
    add_tail(size, basis, density[TAIL], moments, probabilities);
}

/* A step onwards brings the half ring ahead one nearer and takes the half ring behind one further.
 */
void distribution_nearness(int size, const double *probabilities, double *restrict scores)
{
    int half = size / 2;
    double ahead = 0;
    for (int place = 1; place <= half; place++)
        ahead += probabilities[place];
    scores[0] = 0;
    for (int place = 1; place < size; place++) {
        double entering = probabilities[place + half - (place + half < size ? 0 : size)];
        scores[place] = scores[place - 1] + 2 * ahead - 1 + (size % 2 == 1 ? entering : 0);
        ahead += entering - probabilities[place];
    }
}
