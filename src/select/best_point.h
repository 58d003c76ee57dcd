/* The default grid, and which of a grid's points is best: one rule for every interface. */
#ifndef SELECT_BEST_POINT_H
#define SELECT_BEST_POINT_H

#include "select/grid.h"

/* csvm.h describes these. */
bool usual_exponents(int axis, double *range);
bool point_beats(csvm_score metric, const csvm_point *point, const csvm_point *best);
csvm_point_state grid_best(const csvm_grid *grid, size_t *best_at);

#endif
