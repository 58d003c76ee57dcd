/* The levels of a calibrated model's arcs, and for a table what they widen to as inputs go missing.
 */
#ifndef SELECT_ARC_FIT_H
#define SELECT_ARC_FIT_H

#include "select/held_out.h"

bool fit_arcs(const struct learner *learner, const struct labelled_rows *rows, csvm_model *model);

#endif
