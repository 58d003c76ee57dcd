#include "model/ring.h"
#include "data/columns.h"
#include "model/codes.h"

#include <math.h>

static int sector_of_angle(const csvm_ring *ring, double angle)
{
    /* Multiplying before dividing puts an angle on a boundary exactly on it. */
    double sector =
        floor(fmod(angle - ring->offset, ring->period) * ring->size / ring->period + 0.5);
    return isfinite(sector) ? ((int)sector + ring->size) % ring->size : -1;
}

int ring_place(const csvm_ring *ring, double label)
{
    if (ring->period > 0)
        return sector_of_angle(ring, label);
    double guess = label - ring->labels[0]; /* most rings count up */
    if (guess >= 0 && guess < ring->size && ring->labels[(int)guess] == label)
        return (int)guess;
    for (int place = 0; place < ring->size; place++)
        if (ring->labels[place] == label)
            return place;
    return -1;
}

double ring_angle(const csvm_ring *ring, double place)
{
    if (ring->period == 0)
        return place;
    double angle = place * ring->period / ring->size + ring->offset;
    return angle - ring->period * floor((angle - ring->least_angle) / ring->period);
}

double ring_direction(const csvm_ring *ring, double label)
{
    double place = ring->period > 0 ? wrapped_angle(label - ring->offset, ring->period) *
                                          ring->size / ring->period
                                    : ring_place(ring, label);
    return direction_of_place(ring->size, place);
}

double ring_arc(const csvm_ring *ring, double angle, double other)
{
    return fabs(remainder(angle - other, ring->period));
}

int ring_first_repeat(const csvm_ring *ring)
{
    for (int place = 0; place < ring->size; place++)
        if (ring_place(ring, ring->labels[place]) != place)
            return place;
    return -1;
}
