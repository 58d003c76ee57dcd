/* The rules for angles, whether they come from a table, a LIBSVM file or an array: which numbers
 * may be no direction. A caller that was told to wrap asks nothing. NaN is an absent angle. */
#ifndef DATA_ANGLES_H
#define DATA_ANGLES_H

#include "base/text.h"
#include "data/data.h"
#include "data/extremes.h"

struct angle_doubts {
    double period;        /* as given */
    double likely_period; /* one that the angles fit better, or 0; the rest assumes it */
    struct counted strays[2 * END_VALUES]; /* values that stand apart from the turn, as codes do */
    size_t stray_count;
    struct counted beyond; /* the farthest, if too many are outside the turn to be codes */
    struct counted calms;  /* the zeros, if they are too common or the period is there too */
    bool has_both_ends;
    size_t row; /* the first that shows a doubt */
};

/* False if all the angles are plainly directions. */
bool doubt_angles(const double *angles, size_t count, double period, struct angle_doubts *doubts);

/* The causes, and what to give for each reading. `column` is NULL outside a table. */
void explain_angle_doubts(const csvm_context *context, const struct angle_doubts *doubts,
                          const char *column, bool is_label, struct text *text);

/* Fails if there is a doubt. `labels` has one for each row of the data. */
bool check_angle_labels(csvm_context *context, const csvm_data *data, const double *labels,
                        double period);

/* Within a turn of 0 either way, or no further past it than noise would put it. */
bool is_direction(double angle, double period);

#endif
