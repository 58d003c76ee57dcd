/* The sharpness and the blur are fitted by the CRPS, which no single row can sway. The tail is
 * there for the rows that the rest would call impossible, and so is fitted by likelihood. */
#include "select/density_fit.h"

#include <math.h>
#include <string.h>

#include "base/line_search.h"
#include "model/moments.h"

/* So many rows times classes are enough for three parameters. */
enum { MOST_CELLS = 300000, FEWEST_ROWS = 1500 };

static const double DOUBLED_WEIGHT = 1.0 / 8;

static const double PARAMETER_UNITS = 1e7; /* so that no system's last bits reach the model */

struct sample {
    const csvm_model *model;
    const struct labelled_rows *rows;
    size_t stride;
    bool is_by_likelihood;
};

/* E d(X, truth) - E d(X, X') / 2, in steps. */
static double crps_of(int size, const double *probabilities, int truth)
{
    double nearness[CSVM_LARGEST_RING];
    double from_first = 0;
    double mean = 0;
    distribution_nearness(size, probabilities, nearness);
    for (int place = 0; place < size; place++) {
        from_first += probabilities[place] * (2 * place < size ? place : size - place);
        mean += probabilities[place] * nearness[place];
    }
    return (from_first + mean) / 2 - nearness[truth];
}

/* The CRPS alone cannot tell two opposite modes from none. That of the doubled angles can. */
static double shape_loss(int size, const double *probabilities, int truth)
{
    double doubled[CSVM_LARGEST_RING];
    memset(doubled, 0, (size_t)size * sizeof *doubled);
    for (int place = 0; place < size; place++)
        doubled[2 * place - (2 * place < size ? 0 : size)] += probabilities[place];
    return crps_of(size, probabilities, truth) +
           DOUBLED_WEIGHT * crps_of(size, doubled, 2 * truth % size);
}

/* The point holds the parameters' logarithms. */
static double loss_at(void *user, const double *point)
{
    const struct sample *sample = user;
    const csvm_ring *ring = &sample->model->ring;
    const double density[DENSITY_PARAMETERS] = {exp(point[SHARPNESS]), exp(point[BLUR]),
                                                exp(point[TAIL])};
    double sum = 0;
    for (size_t i = 0; i < sample->rows->count; i += sample->stride) {
        double probabilities[CSVM_LARGEST_RING];
        int truth = ring_place(ring, sample->rows->truth[i]);
        moments_distribution(ring->size, sample->model->decoder.basis, density,
                             sample->rows->values + i * MOMENT_COUNT, probabilities);
        sum += sample->rows->weights[i] * (sample->is_by_likelihood
                                               ? -log(probabilities[truth])
                                               : shape_loss(ring->size, probabilities, truth));
    }
    return sum;
}

static void fit_shape(struct descent *descent, struct sample *sample, double step)
{
    enum { MOST_CYCLES = 4 };
    sample->is_by_likelihood = false;
    descent_start(descent);
    for (size_t cycle = 0; cycle < MOST_CYCLES; cycle++) {
        double moved = descent_walk(descent, (struct axis_walk){SHARPNESS, step, -3, 14});
        if (moved + descent_walk(descent, (struct axis_walk){BLUR, step, -4, 1}) < step / 2)
            break;
    }
}

bool fit_density(const struct learner *learner, const struct labelled_rows *rows, csvm_model *model)
{
    size_t enough = larger(MOST_CELLS / model->decoder.class_count, FEWEST_ROWS);
    struct sample sample = {model, rows, 1 + rows->count / enough};
    double least_tail = -log(fmin((double)rows->count + 2, PARAMETER_UNITS));
    struct descent descent = {
        loss_at, &sample, {[SHARPNESS] = 0.3, [BLUR] = -1.2, [TAIL] = fmax(-4, least_tail)}};
    fit_shape(&descent, &sample, 0.6);
    sample.is_by_likelihood = true;
    descent_start(&descent);
    descent_walk(&descent, (struct axis_walk){TAIL, 0.7, least_tail, 0});
    fit_shape(&descent, &sample, 0.25);
    double *density =
        pool_take(learner->context, &model->storage, DENSITY_PARAMETERS, sizeof *density);
    for (size_t i = 0; density && i < DENSITY_PARAMETERS; i++)
        density[i] = round(exp(descent.point[i]) * PARAMETER_UNITS) / PARAMETER_UNITS;
    model->decoder.density = density;
    model->decoder.takes_median = density && learner->options->takes_median;
    return density != NULL;
}
