/* Least-squares binary relevance: kernel ridge regression on the moments of the label's direction.
 */
#ifndef LEARN_LEAST_SQUARES_H
#define LEARN_LEAST_SQUARES_H

#include "learn/learner.h"

trainer_function train_least_squares;

/* The rows in each region of data that is too large for one system. Their work in all stays about
 * the same until the regions are at their smallest, and then grows with the rows. */
size_t usual_region_rows(size_t rows);

#endif
