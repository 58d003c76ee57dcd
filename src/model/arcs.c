#include "model/arcs.h"

#include <math.h>
#include <string.h>

struct growth {
    struct arc arc;
    double mass;
};

double arc_level(const struct model_decoder *decoder, double coverage)
{
    double step = ceil(coverage * ARC_STEPS - 1e-9);
    return step > ARC_LEVELS ? 1 : decoder->arc_levels[(size_t)fmax(step, 1) - 1];
}

/* One against all has no class for a place that had no rows. */
static void spread_over_ring(const csvm_model *model, const double *probabilities, double *by_place)
{
    memset(by_place, 0, (size_t)model->ring.size * sizeof *by_place);
    bool is_whole_ring = type_has(model->decoder.type, CSVM_IS_CIRCULAR);
    for (size_t c = 0; c < model->decoder.class_count; c++)
        by_place[is_whole_ring ? (int)c : ring_place(&model->ring, model->labels[c])] =
            probabilities[c];
}

/* Stops when the mass is above `level`, or `stop` would be the next to join. */
static struct growth grow(const csvm_model *model, const double *probabilities, int start,
                          double level, int stop)
{
    int size = model->ring.size;
    double by_place[CSVM_LARGEST_RING];
    spread_over_ring(model, probabilities, by_place);
    struct growth growth = {{start, start}, by_place[start]};
    for (int width = 1; width < size && (growth.mass <= level || level >= 1); width++) {
        int before = (growth.arc.first + size - 1) % size;
        int after = (growth.arc.last + 1) % size;
        int next = by_place[before] > by_place[after] ? before : after;
        if (next == stop)
            break;
        *(next == after ? &growth.arc.last : &growth.arc.first) = next;
        growth.mass += by_place[next];
    }
    return growth;
}

struct arc arc_up_to(const csvm_model *model, const double *probabilities, int start, double level)
{
    return grow(model, probabilities, start, level, -1).arc;
}

double arc_mass_before(const csvm_model *model, const double *probabilities, int start, int truth)
{
    return truth == start ? 0 : grow(model, probabilities, start, 1, truth).mass;
}
