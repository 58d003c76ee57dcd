/* Decoding trigonometric moments: the estimates of cos k t and sin k t, for k = 1 ... 7 in turn,
 * where t is the label's direction in the plane. */
#ifndef MODEL_MOMENTS_H
#define MODEL_MOMENTS_H

#include <stddef.h>

enum { HARMONICS = 7, MOMENT_COUNT = 2 * HARMONICS };

/* How moments become a distribution. Harmonic k is multiplied by
 * sharpness * exp(-blur^2 (k^2 - 1) / 2), the series is projected on the simplex, and the share
 * `tail` is spread round the ring. */
enum { SHARPNESS, BLUR, TAIL, DENSITY_PARAMETERS };

/* The moments of one certain direction. */
void moments_of_direction(double direction, double *moments);
/* Those of the same distribution, turned by an angle. */
void moments_turn(double *moments, double angle);

/* Fills [moment][place] for the centres of a ring's classes. */
void moments_basis(int size, double *basis);

/* For each class, the sum over odd k of (c_k cos k t + s_k sin k t) / k^2 at its centre t: the
 * expected distance from that class is pi / 2 less 4 / pi times this. */
void moments_nearness(int size, const double *basis, const double *moments, double *restrict sums);
/* Their squared error from those of a direction, with the same weights. It is the circular CRPS,
 * but for a factor. */
double moments_loss(const double *moments, double direction);
/* The direction at which the nearness is greatest. */
double moments_direction(const double *moments);

void moments_distribution(int size, const double *basis, const double *density,
                          const double *moments, double *restrict probabilities);

/* For each class, by how many steps its expected distance is less than that of class 0. */
void distribution_nearness(int size, const double *probabilities, double *restrict scores);

#endif
