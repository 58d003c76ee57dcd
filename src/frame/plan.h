/* What the settings ask of each column of a frame that is to be trained on. */
#ifndef FRAME_PLAN_H
#define FRAME_PLAN_H

#include "frame/frame.h"
#include "frame/settings.h"
#include "learn/options.h"

enum use { UNSAID, ASKED_FOR, LEFT_OUT };

struct request {
    const struct frame_column *cells;
    struct column column; /* as far as the settings say */
    enum use use;         /* as a feature */
    bool is_words;        /* even its numbers */
    bool has_own_codes;
};

/* A zeroed plan can be freed. */
struct plan {
    const csvm_frame *frame;
    const csvm_encoding *encoding;
    const csvm_options *options;
    struct request *requests;                 /* by position */
    unsigned char *needs;                     /* likewise, as enum need */
    struct request *label, *weights, *groups; /* the last two may be NULL */
    struct pool storage;
};

/* Needs only the frame's names. Gives the options any ring of words. */
bool plan_columns(csvm_context *context, struct plan *plan, const csvm_frame *frame,
                  const csvm_encoding *encoding, csvm_options *options);

/* Checks the settings against each other, and gives the label's name. NULL on failure. */
const char *plan_label_name(csvm_context *context, const csvm_encoding *encoding);

#endif
