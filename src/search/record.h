/* The .out file, one line for each point, and resuming from one. */
#ifndef SEARCH_RECORD_H
#define SEARCH_RECORD_H

#include "search/search.h"

struct record {
    struct program *program;
    struct search *search;
    const char *path; /* NULL for no file */
    FILE *file;       /* while points are being appended */
    char *kept;       /* the file's earlier lines that are not points of this grid */
    size_t kept_size;
};

/* Replays the points of a file, which then need no work. */
void record_resume(struct record *record, const char *path, FILE *report);

/* Starts the file with the points that were resumed. Only then are its other lines kept. */
void record_open(struct record *record, bool is_resuming);

/* At once, so that an interrupted search loses nothing. */
void record_append(struct record *record, const struct point *point);

/* Puts the file in grid.py's order. */
void record_close(struct record *record);

#endif
