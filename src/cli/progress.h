/* A progress line on stderr, if that is a terminal and the job is not over at once. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/program.h"

struct progress {
    struct program *program;
    const char *activity;
    double started, last_drawn; /* seconds */
    bool is_wanted, is_drawn;
};

/* Takes over the context's callbacks, so that the line is wiped before the log or a warning. */
void progress_start(struct progress *progress, struct program *program, const char *activity);
void progress_draw(struct progress *progress, double done);
/* Before anything else is printed. */
void progress_wipe(struct progress *progress);
void progress_stop(struct progress *progress);

#endif
