/* Times, as seconds since 1970 in UTC. The machine's own time zone plays no part. */
#ifndef FRAME_TIMES_H
#define FRAME_TIMES_H

#include "frame/frame.h"

enum { TIME_SIZE = 64, DAY = 86400 };

struct moment {
    double seconds; /* NaN for none */
    double offset;  /* from UTC as it was written, or NaN */
};

/* NaN unless the text starts with a year and is in ISO 8601, or near enough. */
struct moment parse_iso_time(const char *text);

/* Whether a frame's time is a single column of numbers that are no dates. */
bool has_plain_times(csvm_context *context, const csvm_frame *frame, const struct timing *timing);

/* One for each row, from `pool`. NULL on failure, as for a time that cannot be read. */
struct moment *read_times(csvm_context *context, struct pool *pool, const csvm_frame *frame,
                          const struct timing *timing);

/* In ISO 8601, or as a number. Returns `text`, which is empty if there is no time. */
char *spell_time(struct moment moment, const struct timing *timing, char text[TIME_SIZE]);

#endif
