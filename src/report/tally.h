/* What a report keeps of the rows, for the files that draw it. */
#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include "cli/markup.h"
#include "report/report.h"

enum { MOST_BINS = 60, ANGLE_BINS = 36, MOST_DOTS = 4000, LONGEST_NAME = 14 };

struct dot {
    double x, y;
    int truth; /* a class, or -1 */
};

/* A forecast's scores in equal spans of time, which double whenever a row falls outside them. */
enum { SPANS = 64 };
struct timeline {
    double start, length; /* of the first span, in seconds */
    struct span {
        double rows, forecast, no_change; /* sums */
    } spans[SPANS];
};

/* The latest rows of the first series. It has room for twice as many as are drawn, and drops the
 * older half whenever it is full. */
enum { TRACED_ROWS = 168, SERIES_NAME_SIZE = 256, DATE_SIZE = 32 };
struct trace {
    char series[SERIES_NAME_SIZE];
    size_t arc; /* which of those that were wanted; past them for none */
    size_t count;
    struct traced {
        double time, observed, forecast, arc[2];
    } rows[2 * TRACED_ROWS];
};

struct report {
    const struct predictions_file *file;
    const struct outlook
        *outlook; /* the one that is pictured: of a forecast, the longest horizon */
    struct timeline timeline;
    struct trace trace;
    double first_time, last_time;
    bool has_dates; /* and not mere numbers for times */
    const csvm_model *model;
    const csvm_ring *ring; /* or NULL */
    int classes;           /* the ring's places, or else the model's classes */
    size_t rows, scored;
    /* A large ring's neighbours share a bin. Without a ring, later classes are left out. */
    int bins, classes_per_bin;
    size_t confusion[MOST_BINS][MOST_BINS]; /* [true][predicted] */
    size_t predicted[MOST_BINS];
    int error_bins; /* around the whole turn, the first centred on no error */
    bool errors_are_angles;
    size_t errors[MOST_BINS];
    size_t dot_count;
    struct dot dots[MOST_DOTS]; /* a sample of the points */
};

void draw_class_name(csvm_output *output, const struct report *report, int which);

/* Each writes one SVG picture. */
void draw_confusion(csvm_output *output, const struct report *report);
void draw_rose(csvm_output *output, const struct report *report);
void draw_plane(csvm_output *output, const struct report *report);
void draw_skill(csvm_output *output, const struct report *report);
void draw_timeline(csvm_output *output, const struct report *report);
void draw_coverage(csvm_output *output, const struct report *report);
void draw_importance(csvm_output *output, const struct report *report);
void draw_trace(csvm_output *output, const struct report *report);

/* Sorts the rows by time, and leaves the latest TRACED_ROWS. */
void trim_trace(struct trace *trace);

/* 0 for none; and what follows a number of that unit. */
double period_of(const struct report *report);
const char *unit_of(const struct report *report);

/* As strftime would in UTC, or as a number if it cannot. Returns `text`. */
const char *spell_date(double seconds, const char *format, char text[DATE_SIZE]);

/* The name of the score that a forecast and its baselines are compared by. */
const char *metric_name(const struct report *report);

#endif
