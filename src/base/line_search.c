#include "base/line_search.h"

#include <math.h>
#include <string.h>

static const double LEAST_GAIN = 1e-3;  /* of the loss, for a walk to go on */
static const double LEAST_SHIFT = 0.15; /* in steps, for a vertex to be worth trying */

void descent_start(struct descent *descent)
{
    descent->least = descent->loss(descent->user, descent->point);
}

static double try_at(struct descent *descent, struct axis_walk walk, double value)
{
    if (value < walk.low || value > walk.high)
        return INFINITY;
    double point[MOST_AXES];
    memcpy(point, descent->point, sizeof point);
    point[walk.axis] = value;
    double loss = descent->loss(descent->user, point);
    if (loss < descent->least) {
        descent->least = loss;
        descent->point[walk.axis] = value;
    }
    return loss;
}

double descent_walk(struct descent *descent, struct axis_walk walk)
{
    double start = descent->point[walk.axis];
    double at = start;
    double step = walk.step;
    double here = descent->least;
    double ahead = try_at(descent, walk, at + step);
    double behind = INFINITY;
    if (!(ahead < here)) {
        step = -step;
        behind = ahead;
        ahead = try_at(descent, walk, at + step);
    }
    while (ahead < here * (1 - LEAST_GAIN)) {
        at += step;
        behind = here;
        here = ahead;
        ahead = try_at(descent, walk, at + step);
    }
    double shift = (behind - ahead) / (2 * (behind + ahead - 2 * here));
    if (ahead > here && fabs(shift) > LEAST_SHIFT && fabs(shift) < 1)
        try_at(descent, walk, at + shift * step);
    return fabs(descent->point[walk.axis] - start);
}
