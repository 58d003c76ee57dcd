/* The options that --auto chooses, from some training rows alone. */
#ifndef TUNE_CHOICE_H
#define TUNE_CHOICE_H

#include "learn/learner.h"

struct choosing {
    size_t features; /* that may get a width */
    double deadline; /* on the clock of seconds_now() */
};

struct choice {
    csvm_options options; /* the learner's, with the rest filled in */
    double loss;          /* of the pilot's fit: about the squared error in radians, on a ring */
    double *importances;  /* the caller's, by feature, or NULL */
};

bool choose_options(const struct learner *learner, struct row_list rows, struct choosing choosing,
                    struct choice *choice);

#endif
