#include "report/tally.h"

#include <math.h>
#include <stdlib.h>

#include "cli/predictions.h"

struct report *report_new(struct program *program, const csvm_model *model, double coverage)
{
    struct report *report = program_allocate(program, 1, sizeof *report);
    const csvm_ring *ring = report->ring = csvm_model_ring(model);
    report->model = model;
    report->coverage = coverage;
    report->classes = ring ? csvm_ring_size(ring) : (int)csvm_model_classes(model);
    report->classes_per_bin = ring ? (report->classes + MOST_BINS - 1) / MOST_BINS : 1;
    report->bins = (report->classes + report->classes_per_bin - 1) / report->classes_per_bin;
    report->bins = report->bins < MOST_BINS ? report->bins : MOST_BINS;
    report->errors_are_angles = has_plane(model) && csvm_ring_period(ring) > 0;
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

static void count_arc(struct report *report, const double *arc, int truth)
{
    int first = class_of(report, arc[0]);
    int reach = steps_onward(report, first, class_of(report, arc[1]));
    report->arc_classes += (size_t)reach + 1;
    report->covered += truth >= 0 && steps_onward(report, first, truth) <= reach;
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

static void add_row(struct report *report, double label, const csvm_predictions *all, size_t row)
{
    int truth = class_of(report, label);
    int predicted = class_of(report, all->labels[row]);
    int column = predicted / report->classes_per_bin;
    report->rows++;
    if (column < MOST_BINS)
        report->predicted[column]++;
    if (all->points)
        sample_dot(report, (struct dot){all->points[2 * row], all->points[2 * row + 1], truth});
    if (all->arcs)
        count_arc(report, all->arcs + 2 * row, truth);
    if (truth < 0)
        return;
    report->scored++;
    if (column < MOST_BINS && truth / report->classes_per_bin < MOST_BINS)
        report->confusion[truth / report->classes_per_bin][column]++;
    if (report->errors_are_angles)
        count_error(report, remainder(all->angles[row] - label, csvm_ring_period(report->ring)) /
                                csvm_ring_period(report->ring));
    else if (report->ring)
        count_error(report, (double)steps_onward(report, truth, predicted) / report->classes);
}

void report_add(struct report *report, size_t rows, const double *truth,
                const csvm_predictions *predicted)
{
    for (size_t row = 0; row < rows; row++)
        add_row(report, truth[row], predicted, row);
}
