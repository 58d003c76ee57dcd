/* The labels of a ring's places, and the one conversion between angles and places. */
#ifndef MODEL_RING_H
#define MODEL_RING_H

#include "csvm_types.h"

#include <stdbool.h>

struct csvm_ring {
    int size;           /* 0 for no ring */
    double period;      /* 0 unless labels are angles */
    double offset;      /* the angle at the centre of place 0, within half a sector of 0 */
    double least_angle; /* angles are given from here up to a period more */
    bool is_continuous; /* predictions are any angle, and arcs end at the borders of sectors */
    double labels[CSVM_LARGEST_RING];
};

/* -1 if the label is not on the ring. With a period, any finite label falls in some sector. */
int ring_place(const csvm_ring *ring, double label);

/* What --angle writes for a fractional place: an angle in the ring's range, or else the place. */
double ring_angle(const csvm_ring *ring, double place);

/* The direction in the plane of a label that is on the ring: that of its own angle, or else of its
 * class's centre. */
double ring_direction(const csvm_ring *ring, double label);

/* The shorter arc between two angles. */
double ring_arc(const csvm_ring *ring, double angle, double other);

/* The first place whose label is not its own alone, or -1 for a sound ring. */
int ring_first_repeat(const csvm_ring *ring);

#endif
