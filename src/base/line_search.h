/* The least of a costly function along one axis: walk downhill in equal steps, and then try the
 * vertex of the parabola through the last three points. */
#ifndef BASE_LINE_SEARCH_H
#define BASE_LINE_SEARCH_H

#include <stddef.h>

enum { MOST_AXES = 3 };

struct descent {
    /* Infinite where it cannot be had, which also ends a walk. */
    double (*loss)(void *user, const double *point);
    void *user;
    double point[MOST_AXES], least; /* the best so far */
};

struct axis_walk {
    size_t axis;
    double step, low, high;
};

/* Sets `least` from the point. */
void descent_start(struct descent *descent);
/* Returns how far the point has moved. */
double descent_walk(struct descent *descent, struct axis_walk walk);

#endif
