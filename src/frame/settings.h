/* The encoder's settings, in the order in which they were given. */
#ifndef FRAME_SETTINGS_H
#define FRAME_SETTINGS_H

#include "base/memory.h"
#include "csvm_frame.h"

struct setting {
    csvm_setting kind;
    const char *column, *value; /* tidied, or NULL */
    const char *path; /* the column as it was given, since weights and groups may be a file */
    struct setting *next;
};

/* A zeroed one is empty. */
struct csvm_encoding {
    struct setting *first, *last;
    struct pool storage;
};

bool settings_add(csvm_context *context, csvm_encoding *encoding, csvm_setting kind,
                  const char *column, const char *value);

/* The first of a kind, and the next after one; or NULL. The encoding may be NULL. */
const struct setting *first_setting(const csvm_encoding *encoding, csvm_setting kind);
const struct setting *next_setting(const struct setting *setting);
/* For a setting that can only have one value, the last counts. */
const struct setting *last_setting(const csvm_encoding *encoding, csvm_setting kind);

/* Whether a setting of this kind names a column, and whether it has a value. */
bool setting_takes_column(csvm_setting kind);
bool setting_takes_value(csvm_setting kind);

#endif
