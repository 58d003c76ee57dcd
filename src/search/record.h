/* The .out file, and resuming from one. It has a line for each point, as grid.py's has, below a
 * remark that says which search it records: "# svm-grid search=FINGERPRINT s=TYPE folds=NAME". */
#ifndef SEARCH_RECORD_H
#define SEARCH_RECORD_H

#include "search/record_lines.h"
#include "search/search.h"

struct record {
    struct program *program;
    struct search *search;
    const char *path;     /* NULL for no file */
    uint64_t fingerprint; /* of the data, the folds and the options */
    const char *folds;    /* NULL if it continues a record that does not name them */
    FILE *file;           /* while points are being appended */
    char *kept;           /* the file's earlier lines that are not points of this grid */
    size_t kept_length, kept_capacity;
};

/* Whether a record that has just been opened has points, but does not say how its folds were cut.
 */
bool record_lacks_folds(struct record_lines *lines);

/* Replays the points of a record, which then need no work, and closes it. */
void record_resume(struct record *record, struct record_lines *lines, FILE *report);

/* Starts the file with the points that were resumed. Only then are its other lines kept. */
void record_open(struct record *record, bool is_resuming);

/* At once, so that an interrupted search loses nothing. */
void record_append(struct record *record, const struct point *point);

/* Puts the file in grid.py's order. */
void record_close(struct record *record);

#endif
