#include "learn/sectors.h"

#include <math.h>

#include "base/number.h"

enum { MOST_GRID_PLACES = 60, MOST_PLACES_FOR_TWO = 4, USUAL_SECTORS = 16 };

/* In turns. The first allows for radians that were written with three decimals. */
static const double GRID_TOLERANCE = 2e-4;
static const double ROUNDING = 1e-12;

/* Of the labels, to be in a range other than the usual one before it is taken. */
static const double LEAST_SHARE_IN_RANGE = 0.875;

struct angles {
    const double *labels;
    size_t count;
    double period;
    double least; /* infinite if there are none */
    size_t present;
};

static struct angles survey(const double *labels, size_t count, double period)
{
    struct angles angles = {labels, count, period, INFINITY};
    for (size_t i = 0; i < count; i++) {
        angles.least = labels[i] < angles.least ? labels[i] : angles.least;
        angles.present += !isnan(labels[i]);
    }
    return angles;
}

static bool is_in_range(const struct angles *angles, double start, double label)
{
    return fabs((label - start) / angles->period - 0.5) <= 0.5 + GRID_TOLERANCE;
}

static size_t count_in_range(const struct angles *angles, double start)
{
    size_t count = 0;
    for (size_t i = 0; i < angles->count; i++)
        count += is_in_range(angles, start, angles->labels[i]);
    return count;
}

/* The turn that holds the most labels starts at 0, or half a turn before it, or at a quarter. */
static double start_of_range(const struct angles *angles)
{
    static const double STARTS[] = {-0.5, -1, -0.25, -0.75, 0.25, 0.5, 1};
    double best = 0;
    size_t most = count_in_range(angles, 0);
    for (size_t i = 0; most < angles->present && i < sizeof STARTS / sizeof *STARTS; i++) {
        size_t count = count_in_range(angles, STARTS[i] * angles->period);
        if (count > most && (double)count >= LEAST_SHARE_IN_RANGE * (double)angles->present) {
            most = count;
            best = STARTS[i] * angles->period;
        }
    }
    return best;
}

static bool lie_on_grid(const struct angles *angles, int places)
{
    for (size_t i = 0; i < angles->count; i++)
        if (fabs(remainder(angles->labels[i] - angles->least, angles->period / places)) >
            GRID_TOLERANCE * angles->period)
            return false;
    return true;
}

static bool has_three_directions(const struct angles *angles)
{
    double slack = GRID_TOLERANCE * angles->period;
    double second = NAN;
    for (const double *label = angles->labels; label < angles->labels + angles->count; label++) {
        if (!(fabs(remainder(*label - angles->least, angles->period)) > slack))
            continue;
        second = isnan(second) ? *label : second;
        if (fabs(remainder(*label - second, angles->period)) > slack)
            return true;
    }
    return false;
}

/* The fewest evenly spaced places that hold every label; 0 if that is too many. Any two directions
 * lie near some fine grid, so they show only a coarse one. */
static int grid_places(const struct angles *angles)
{
    int most = has_three_directions(angles) ? MOST_GRID_PLACES : MOST_PLACES_FOR_TWO;
    for (int places = 1; angles->present > 0 && places <= most; places++)
        if (lie_on_grid(angles, places))
            return places;
    return 0;
}

/* From 0 to the grid's nearest place, which is the later on a tie. */
static double grid_offset(const struct angles *angles, int places)
{
    double step = angles->period / places;
    double slack = GRID_TOLERANCE * angles->period;
    double offset = remainder(angles->least, step);
    return fabs(offset) <= slack ? 0 : offset < slack - step / 2 ? offset + step : offset;
}

/* A class takes the very label that stands at its centre, so that predictions equal labels: 12
 * rather than 0 for December, and 0.7854 rather than pi / 4. Of several, it takes the least. */
static void adopt_labels(csvm_ring *ring, const struct angles *angles, double tolerance)
{
    bool is_adopted[CSVM_LARGEST_RING] = {false};
    for (size_t i = 0; i < angles->count; i++) {
        double label = angles->labels[i];
        if (!is_in_range(angles, ring->least_angle, label))
            continue;
        int place = ring_place(ring, label);
        if ((!is_adopted[place] || label < ring->labels[place]) &&
            ring_arc(ring, label, ring_angle(ring, place)) <= tolerance * ring->period) {
            ring->labels[place] = label + 0.0; /* -0 is 0 */
            is_adopted[place] = true;
        }
    }
}

void cut_into_sectors(csvm_ring *ring, double period, int sectors, const double *labels,
                      size_t count)
{
    struct angles angles = survey(labels, count, period);
    int places = grid_places(&angles);
    int usual =
        is_whole(period, CSVM_SMALLEST_RING, MOST_GRID_PLACES) ? (int)period : USUAL_SECTORS;
    *ring = (csvm_ring){.size = sectors > 0 ? sectors : usual,
                        .period = period,
                        .least_angle = start_of_range(&angles)};
    if (sectors == 0 && places > 0) {
        /* One direction, or two opposite ones, lie on many grids, of which we take the usual one.
         */
        ring->size = places >= CSVM_SMALLEST_RING ? places : usual + usual % places;
        ring->offset = grid_offset(&angles, ring->size);
    }
    for (int place = 0; place < ring->size; place++)
        ring->labels[place] = ring_angle(ring, place);
    adopt_labels(ring, &angles, places > 0 ? 2 * GRID_TOLERANCE : ROUNDING);
}

/* Into how many equal steps, each landing on a label, the labels cut the period; 0 for none. */
static int label_steps(const csvm_ring *ring, const double *labels, size_t count)
{
    int steps = 1;
    for (size_t i = 0; i < count; i++) {
        int finer = steps;
        while (fabs(remainder(labels[i] * finer / ring->period, 1)) > 1e-5) {
            finer += steps;
            if (finer > CSVM_LARGEST_RING)
                return 0;
        }
        steps = finer;
    }
    return steps;
}

void warn_if_uneven(csvm_context *context, const csvm_ring *ring, const double *labels,
                    size_t count)
{
    int steps = label_steps(ring, labels, count);
    if (steps > 1 && steps % ring->size != 0 && ring->size % steps != 0 &&
        steps < 10 * ring->size && ring->offset == 0)
        context_warn(context,
                     "the labels come in steps of %g, which %d sectors split unevenly; a number "
                     "of {sectors} that divides %d would not",
                     ring->period / steps, ring->size, steps);
}
