/* How steeply a fitted function changes along each feature: the diagonal of the average gradient
 * outer product (Radhakrishnan, Beaglehole, Pandit and Belkin 2024). */
#ifndef SQUARES_SLOPES_H
#define SQUARES_SLOPES_H

#include "squares/ridge.h"

/* For a solved ridge with the exponential kernel. slopes[j] becomes the mean, over the ridge's
 * first `rows` rows, of the squared derivatives of its first `columns` outputs along feature j + 1,
 * as the ridge sees that feature. The kernel's kink is rounded off: a distance d becomes
 * sqrt(d^2 + rounding^2). */
bool ridge_slopes(struct ridge *ridge, double rounding, size_t rows, size_t columns,
                  size_t features, double *slopes);

#endif
