/* A model's encoder, applied to one frame or to the batches of a file. */
#ifndef FRAME_PREDICTION_H
#define FRAME_PREDICTION_H

#include "frame/history.h"
#include "frame/settings.h"

/* What a forecast goes on through, and counts. */
enum lapse { NO_LABEL, NO_VALUE, CODE, NEW_CATEGORY, NO_DIRECTION, FAR_OUT, LAPSES };

/* One column that the model reads. */
struct input {
    const struct frame_column *cells; /* NULL for a label that the frame lacks */
    struct decoder decoder;
    size_t counts[LAPSES], first_lines[LAPSES];
};

/* A zeroed predictor can be closed. */
struct predictor {
    const csvm_frame *frame;
    const struct columns *columns;
    bool has_classes, wants_latest, wants_late_labels;
    double period;        /* of the model's ring */
    struct input *inputs; /* the features that are not derived, and then the label */
    size_t count;
    const struct frame_column **kept;
    size_t kept_count;
    unsigned char *needs; /* by position, as enum need */
    struct columns timed; /* the model's, with any format of time that was given instead */
    struct history history;
    /* The frame's rows, and after them any repeats, of which `given` have become data. */
    struct sheet sheets[2];
    size_t given;
    struct pool batch, storage;
};

/* The features' names, by which a header is known. From `pool`; there are none on failure. */
struct words predictor_names(csvm_context *context, struct pool *pool, const csvm_model *model);

/* Needs only the frame's names, and keeps all that it is given. */
bool predictor_open(csvm_context *context, struct predictor *predictor, const csvm_frame *frame,
                    const csvm_encoding *encoding, const csvm_model *model);

/* Drops the rows that it had, and for a forecast, finds the time and series of the frame's. */
bool predictor_place(csvm_context *context, struct predictor *predictor);
/* Takes in the frame's rows, once they are placed. */
bool predictor_take(csvm_context *context, struct predictor *predictor);
/* For after the last rows: takes the latest if they were wanted, and warns of what was counted. */
bool predictor_finish(csvm_context *context, struct predictor *predictor);

/* Up to `most_rows` of those that were taken. NULL if none are left, or on failure. */
csvm_data *predictor_next(csvm_context *context, struct predictor *predictor, size_t most_rows);

void predictor_close(struct predictor *predictor);

#endif
