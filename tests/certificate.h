/* Proof that training found the optimum, from the model's coefficients and the plain kernel. */
#ifndef TESTS_CERTIFICATE_H
#define TESTS_CERTIFICATE_H

#include "learning.h"

/* Trains, and requires of every sub-problem that the primal and dual values meet as closely as the
 * tolerance implies, and that the model predicts what its coefficients say. Classes are 1, 2 ... */
void require_optimal(const struct sample *sample, const struct settings *settings);

#endif
