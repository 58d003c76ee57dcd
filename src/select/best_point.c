#include "select/best_point.h"

#include <math.h>
#include <string.h>

#include "select/scores.h"

/* Those of LIBSVM's grid.py. */
static const double USUAL_EXPONENTS[CSVM_AXES][3] = {
    [CSVM_AXIS_COST] = {-5, 15, 2}, [CSVM_AXIS_GAMMA] = {3, -15, -2}};

bool usual_exponents(int axis, double *range)
{
    if (axis < 0 || axis >= CSVM_AXES || USUAL_EXPONENTS[axis][2] == 0)
        return false;
    memcpy(range, USUAL_EXPONENTS[axis], sizeof *USUAL_EXPONENTS);
    return true;
}

/* 0 for a point with no score. */
static int soundness(const csvm_point *point)
{
    if (isnan(point->score))
        return 0;
    return point->state == CSVM_POINT_DONE ? 2 : point->state == CSVM_POINT_UNCONVERGED;
}

/* The rule for ties is that of grid.py, so that svm-grid gives its answer. */
bool point_beats(csvm_score metric, const csvm_point *point, const csvm_point *best)
{
    if (soundness(point) != soundness(best) || soundness(point) == 0)
        return soundness(point) > soundness(best);
    if (point->score != best->score)
        return (point->score < best->score) == score_is_error(metric);
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        if (axis != CSVM_AXIS_COST && point->values[axis] != best->values[axis])
            return false;
    return point->values[CSVM_AXIS_COST] < best->values[CSVM_AXIS_COST];
}

/* False after the last point. */
static bool advance(const csvm_grid *grid, size_t *at)
{
    for (size_t axis = CSVM_AXES; axis-- > 0;)
        if ((at[axis] = (at[axis] + 1) % grid->counts[axis]) > 0)
            return true;
    return false;
}

static csvm_point point_at(const csvm_grid *grid, const size_t *at)
{
    csvm_point point;
    point.state = grid_score(grid, at, &point.score);
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        point.values[axis] = grid->values[axis][at[axis]];
    return point;
}

csvm_point_state grid_best(const csvm_grid *grid, size_t *best_at)
{
    size_t at[CSVM_AXES] = {0};
    csvm_point best = point_at(grid, memcpy(best_at, at, sizeof at));
    while (advance(grid, at)) {
        csvm_point point = point_at(grid, at);
        if (point_beats(grid->metric, &point, &best)) {
            best = point;
            memcpy(best_at, at, sizeof at);
        }
    }
    return best.state;
}
