/* The header of a model file, as written: keys in any order, each followed by its values. */
#ifndef IO_MODEL_HEADER_H
#define IO_MODEL_HEADER_H

#include "data/columns.h"
#include "io/source.h"

enum header_key {
    KEY_SVM_TYPE,
    KEY_FORMAT,
    KEY_KERNEL_TYPE,
    KEY_DEGREE,
    KEY_GAMMA,
    KEY_COEF0,
    KEY_NR_CLASS,
    KEY_TOTAL_SV,
    KEY_RHO,
    KEY_LABEL,
    KEY_PROB_A,
    KEY_PROB_B,
    KEY_DENSITY_MARKS,
    KEY_RING, /* from here to KEY_NR_SV, keys that only follow KEY_FORMAT */
    KEY_PERIOD,
    KEY_RING_OFFSET,
    KEY_LEAST_ANGLE,
    KEY_SOFTMAX,
    KEY_DENSITY,
    KEY_ARC_LEVELS,
    KEY_CLASS_SHARES,
    KEY_USUAL_GAPS,
    KEY_TAKES_MEDIAN,
    KEY_PREDICTS_ANGLES,
    KEY_WIDTHS,
    KEY_IMPORTANCES,
    KEY_MEMBERS,
    KEY_CUT_FEATURES,
    KEY_CUT_PLANES,
    KEY_LABEL_COLUMN, /* these two take their whole line, and the second is repeated */
    KEY_COLUMN,
    KEY_GAP_VALUE,
    KEY_SCALE_INDEX,
    KEY_SCALE_CENTRE,
    KEY_SCALE_SPREAD,
    KEY_NR_SV,
    KEY_SV,
    HEADER_KEYS
};

/* The name of a type or kernel is held as its number. Every value is finite. */
struct field {
    size_t line; /* 0 if the key is absent */
    size_t count, capacity;
    double *values;
};

struct header {
    const char *file;
    struct field fields[HEADER_KEYS];
    struct columns columns;
    struct pool storage;
};

/* Reads up to and including the SV line. Free the header even if this fails. */
bool header_read(csvm_context *context, struct source *source, struct header *header);
void header_free(struct header *header);

/* The values of a key that must be there, and must have `count` of them. NULL on failure. */
const double *header_values(csvm_context *context, const struct header *header, enum header_key key,
                            size_t count);
/* The same for whole numbers within limits. */
const double *header_integers(csvm_context *context, const struct header *header,
                              enum header_key key, size_t count, double least, double most);

/* Copies what header_values gives. */
bool header_copy(csvm_context *context, const struct header *header, enum header_key key,
                 size_t count, double *to);

bool header_has(const struct header *header, enum header_key key);
/* Fails at the key's line. */
bool header_refuse(csvm_context *context, const struct header *header, enum header_key key,
                   const char *cause);

#endif
