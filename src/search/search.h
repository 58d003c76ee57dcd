/* The points of a search in grid.py's order, which of them is best, and the lines that say so. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "search/axis.h"

enum { MOST_POINTS = 1000000, LINE_SIZE = 256 };

struct point {
    double values[CSVM_AXES]; /* as on the axes; 0 on one that is left out */
    size_t at[CSVM_AXES];     /* its positions, if it is on the grid */
    csvm_point_state state;
    double rate; /* to the six digits that are printed and compared */
    bool is_resumed;
};

struct search {
    struct axis axes[CSVM_AXES];
    csvm_score metric;
    size_t count;
    struct point *points;
    size_t *turn_of_cell; /* where each cell of the grid is among the points */
    /* By position on the axis of types, then over them all. NaN rates until there is one. */
    struct point bests[MOST_TYPES], best;
};

/* Whether the axis shows in the output: types do only if there are several. */
bool search_shows(const struct search *search, size_t axis);

/* What an axis is called in the .out file. */
const char *axis_key(size_t axis);

/* Lists the points, once the axes are set. */
void search_lay_out(struct program *program, struct search *search);
void search_free(struct search *search);

/* The point of the grid with these values, or NULL. */
struct point *search_find(const struct search *search, const double *values);

bool search_prefers(const struct search *search, double rate, double other);

/* Prints the line of a point that has a rate, and lets it compete if it converged. Its type must be
 * on the axis. */
void search_report(struct search *search, const struct point *point, FILE *stream);

/* The table of each type's best, if there are several, and then the last line. */
void search_conclude(const struct search *search, FILE *stream);

/* "log2c=5 log2g=-7", in a buffer of LINE_SIZE. */
void search_name_point(const struct search *search, const struct point *point, char *text);

#endif
