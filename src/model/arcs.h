/* An arc is a run of neighbouring classes that holds the truth with a given probability. It starts
 * at the predicted class, and takes in the more probable neighbour while the mass so far is at most
 * a level, which comes from held-out rows (split conformal prediction). */
#ifndef MODEL_ARCS_H
#define MODEL_ARCS_H

#include "model/model.h"

/* The model keeps a level for each coverage from 0.001 to 0.999. */
enum { ARC_STEPS = 1000, ARC_LEVELS = ARC_STEPS - 1 };

struct arc {
    int first, last; /* places */
};

/* That of the next coverage up, for one between 0 and 1. */
double arc_level(const struct model_decoder *decoder, double coverage);

/* `probabilities` are by class, and `start` and `truth` are places. */
struct arc arc_up_to(const csvm_model *model, const double *probabilities, int start, double level);
double arc_mass_before(const csvm_model *model, const double *probabilities, int start, int truth);

#endif
