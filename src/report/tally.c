#include "report/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void report_want(const csvm_model *model, struct wanted *wanted)
{
    static const double STATED[] = {0.3, 0.5, 0.7, 0.8, 0.9, 0.95};
    wanted->points = true;
    for (size_t i = 0;
         has_arcs(model) && csvm_model_ahead(model, 0) && i < sizeof STATED / sizeof *STATED; i++) {
        size_t arc = 0;
        while (arc < wanted->arcs && wanted->coverages[arc] != STATED[i])
            arc++;
        if (arc == wanted->arcs)
            wanted->coverages[wanted->arcs++] = STATED[i];
    }
}

struct report *report_new(const struct predictions_file *file)
{
    struct report *report = program_allocate(file->program, 1, sizeof *report);
    size_t longest = 0;
    for (size_t h = 1; h < file->horizons; h++)
        longest = csvm_model_ahead_seconds(file->model, h) >
                          csvm_model_ahead_seconds(file->model, longest)
                      ? h
                      : longest;
    report->file = file;
    /* The last arc that is written, or else the usual one. */
    report->trace.arc = file->wanted.written_arcs > 0 ? file->wanted.written_arcs - 1 : 0;
    while (file->wanted.written_arcs == 0 && report->trace.arc < file->wanted.arcs &&
           file->wanted.coverages[report->trace.arc] != 0.9)
        report->trace.arc++;
    report->outlook = &file->outlooks[longest];
    const csvm_model *model = report->model = report->outlook->model;
    const csvm_ring *ring = report->ring = csvm_model_ring(model);
    report->classes = ring ? csvm_ring_size(ring) : (int)csvm_model_classes(model);
    report->classes_per_bin = ring ? (report->classes + MOST_BINS - 1) / MOST_BINS : 1;
    report->bins = (report->classes + report->classes_per_bin - 1) / report->classes_per_bin;
    report->bins = report->bins < MOST_BINS ? report->bins : MOST_BINS;
    report->errors_are_angles = has_plane(model) && csvm_ring_period(ring) > 0 &&
                                (file->wanted.angles || csvm_model_predicts_angles(model));
    report->error_bins =
        report->errors_are_angles || report->classes > MOST_BINS ? ANGLE_BINS : report->classes;
    return report;
}

void report_free(struct report *report)
{
    free(report);
}

/* -1 if it is none. */
static int class_of(const struct report *report, double label)
{
    if (report->ring)
        return csvm_ring_place(report->ring, label);
    int which = report->classes - 1;
    while (which >= 0 && csvm_model_labels(report->model)[which] != label)
        which--;
    return which;
}

void draw_class_name(csvm_output *output, const struct report *report, int which)
{
    double label = report->ring ? csvm_ring_label(report->ring, which)
                                : csvm_model_labels(report->model)[which];
    const char *word = csvm_model_word(report->model, label);
    if (word)
        markup_text(output, word, LONGEST_NAME);
    else
        markup(output, "%.*g%s", label == floor(label) ? 10 : 4, label,
               report->ring && csvm_ring_period(report->ring) == 360 ? "&#176;" : "");
}

static int steps_onward(const struct report *report, int from, int to)
{
    return (to - from + report->classes) % report->classes;
}

static void count_error(struct report *report, double turns)
{
    report->errors[(int)((turns - floor(turns)) * report->error_bins + 0.5) % report->error_bins]++;
}

/* Reservoir sampling, with SplitMix64 of the row's number for its draws. */
static void sample_dot(struct report *report, struct dot dot)
{
    uint64_t bits = report->rows * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    size_t at = (bits ^ bits >> 31) % report->rows;
    /* Shuffled even while there is room, so that no class is drawn over all the others. */
    if (report->dot_count < MOST_DOTS)
        report->dots[report->dot_count++] = report->dots[at];
    if (at < MOST_DOTS)
        report->dots[at] = dot;
}

static void add_prediction(struct report *report, size_t row)
{
    const csvm_predictions *all = &report->outlook->predicted;
    int column = class_of(report, all->labels[row]) / report->classes_per_bin;
    if (column < MOST_BINS)
        report->predicted[column]++;
    if (all->points)
        sample_dot(report, (struct dot){all->points[2 * row], all->points[2 * row + 1],
                                        class_of(report, report->outlook->truth[row])});
}

static void add_error(struct report *report, size_t row)
{
    double label = report->outlook->truth[row];
    int truth = class_of(report, label);
    int predicted = class_of(report, report->outlook->predicted.labels[row]);
    int column = predicted / report->classes_per_bin;
    if (truth < 0)
        return;
    report->scored++;
    if (column < MOST_BINS && truth / report->classes_per_bin < MOST_BINS)
        report->confusion[truth / report->classes_per_bin][column]++;
    if (report->errors_are_angles)
        count_error(report, remainder(outlook_answers(report->outlook)[row] - label,
                                      csvm_ring_period(report->ring)) /
                                csvm_ring_period(report->ring));
    else if (report->ring)
        count_error(report, (double)steps_onward(report, truth, predicted) / report->classes);
}

/* Merges pairs of spans, into the half that leaves room on the side that needs it. */
static void widen(struct timeline *timeline, bool to_past)
{
    struct timeline wider = {timeline->start - (to_past ? SPANS * timeline->length : 0),
                             2 * timeline->length};
    for (size_t i = 0; i < SPANS; i++) {
        struct span *span = &wider.spans[(i + (to_past ? SPANS : 0)) / 2];
        span->rows += timeline->spans[i].rows;
        span->forecast += timeline->spans[i].forecast;
        span->no_change += timeline->spans[i].no_change;
    }
    *timeline = wider;
}

static void add_to_timeline(struct report *report, const csvm_data *batch, size_t row)
{
    const struct outlook *outlook = report->outlook;
    struct timeline *timeline = &report->timeline;
    double time = csvm_data_times(batch)[row];
    double score = csvm_baselines_score_row(outlook->baselines, outlook->truth[row],
                                            outlook_answers(outlook)[row]);
    if (!isfinite(score) || !(fabs(time) < 1e100))
        return;
    if (timeline->length == 0)
        *timeline = (struct timeline){
            time, csvm_model_ahead_seconds(report->file->model, outlook->horizon)};
    while (time < timeline->start || (time - timeline->start) / timeline->length >= SPANS)
        widen(timeline, time < timeline->start);
    struct span *span = &timeline->spans[(size_t)((time - timeline->start) / timeline->length)];
    span->rows++;
    span->forecast += score;
    span->no_change += csvm_baselines_score_row(outlook->baselines, outlook->truth[row],
                                                csvm_data_present(batch)[row]);
}

static int by_time(const void *a, const void *b)
{
    double time = ((const struct traced *)a)->time;
    double other = ((const struct traced *)b)->time;
    return (time > other) - (time < other);
}

void trim_trace(struct trace *trace)
{
    size_t dropped = trace->count > TRACED_ROWS ? trace->count - TRACED_ROWS : 0;
    qsort(trace->rows, trace->count, sizeof *trace->rows, by_time);
    trace->count -= dropped;
    memmove(trace->rows, trace->rows + dropped, trace->count * sizeof *trace->rows);
}

static void add_to_trace(struct report *report, const csvm_data *batch, size_t row)
{
    const struct predictions_file *file = report->file;
    struct trace *trace = &report->trace;
    double time = csvm_data_times(batch)[row];
    const char *series = csvm_model_series_column(file->model)
                             ? csvm_data_kept(batch, row, file->kept[file->key_count - 1])
                             : "";
    report->has_dates |= strchr(csvm_data_valid_time(batch, row, 0), 'T') != NULL;
    if (!(fabs(time) < 1e100) || (!report->ring && !is_regression(report->model)))
        return;
    if (trace->count == 0) {
        snprintf(trace->series, sizeof trace->series, "%s", series);
        report->first_time = report->last_time = time;
    }
    report->first_time = fmin(report->first_time, time);
    report->last_time = fmax(report->last_time, time);
    if (strncmp(series, trace->series, sizeof trace->series - 1) != 0)
        return;
    if (trace->count == (size_t)2 * TRACED_ROWS)
        trim_trace(trace);
    const double *arc = trace->arc < file->wanted.arcs ? report->outlook->arcs[trace->arc] + 2 * row
                                                       : (double[]){NAN, NAN};
    trace->rows[trace->count++] = (struct traced){time,
                                                  csvm_data_present(batch)[row],
                                                  outlook_answers(report->outlook)[row],
                                                  {arc[0], arc[1]}};
}

void report_add(struct report *report, const csvm_data *batch)
{
    bool has_classes = csvm_model_labels(report->model) != NULL;
    for (size_t row = 0; row < csvm_data_rows(batch); row++) {
        report->rows += !csvm_data_is_repeat(batch);
        if (has_classes && !csvm_data_is_repeat(batch))
            add_prediction(report, row);
        if (has_classes)
            add_error(report, row);
        if (report->outlook->ahead)
            add_to_timeline(report, batch, row);
        if (report->outlook->ahead && !csvm_data_is_repeat(batch))
            add_to_trace(report, batch, row);
    }
}
