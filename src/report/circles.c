/* The round pictures: the rose, and the rows in the plane. The origin is at the centre. */
#include <math.h>
#include <stdlib.h>

#include "report/tally.h"

/* In pixels. */
enum { HALF = 260, RADIUS = 200, BAND = 9, FONT = 14, MOST_NAMES = 18, MOST_LINES = 72 };

static const double DOTS_INSIDE = 0.98; /* the rest are drawn on the rim */

struct spot {
    double x, y;
};

/* `turns` are clockwise from the top. */
static struct spot spot_at(double turns, double radius)
{
    return (struct spot){radius * sin(2 * M_PI * turns), -radius * cos(2 * M_PI * turns)};
}

/* Compasses and clocks start at the top and go clockwise. Radians, and rings with no period, go
 * the other way from the right, as in the paper's figures. */
static bool is_clockwise(const struct report *report)
{
    double period = csvm_ring_period(report->ring);
    return period > 0 && fabs(period - 2 * M_PI) > 0.01;
}

static double turns_of_place(const struct report *report, double place)
{
    double period = csvm_ring_period(report->ring);
    double first = period > 0 ? csvm_ring_label(report->ring, 0) / period : 0.5 / report->classes;
    double turns = first + place / report->classes;
    return is_clockwise(report) ? turns : 0.25 - turns;
}

/* A circle of hues of about equal lightness, so that neighbours look alike. */
static unsigned colour_of_class(const struct report *report, int which)
{
    double hue = 2 * M_PI * which / report->classes;
    if (which < 0)
        return 0x667085;
    return (unsigned)(128 + 100 * cos(hue)) << 16 | (unsigned)(124 + 62 * cos(hue - 2.3)) << 8 |
           (unsigned)(124 + 108 * cos(hue + 1.9));
}

static void open_picture(csvm_output *output, const char *name)
{
    markup(output, "<svg id='%s' viewBox='-%d -%d %d %d' font-size='%d'>\n", name, HALF, HALF,
           2 * HALF, 2 * HALF, FONT);
}

static void open_label(csvm_output *output, double turns)
{
    struct spot spot = spot_at(turns, RADIUS + 32);
    markup(output, "<text x='%.1f' y='%.1f'>", 1.05 * spot.x, spot.y);
}

static void draw_spoke(csvm_output *output, double turns)
{
    struct spot end = spot_at(turns, RADIUS);
    markup(output, "<path class='rule' d='M0 0L%.1f %.1f'/>", end.x, end.y);
}

static void draw_class_names(csvm_output *output, const struct report *report)
{
    int step = (report->classes + MOST_NAMES - 1) / MOST_NAMES;
    while (report->classes % step != 0 && step < report->classes / 8)
        step++;
    for (int which = 0; which + step / 2 < report->classes; which += step) {
        open_label(output, turns_of_place(report, which));
        draw_class_name(output, report, which);
        markup(output, "</text>\n");
    }
}

/* The part of a circle within `half` a turn's share of `turns`, for a path that is at its start. */
static void draw_curve(csvm_output *output, char start, double turns, double half, double radius)
{
    struct spot from = spot_at(turns - half, radius);
    struct spot to = spot_at(turns + half, radius);
    markup(output, "%c%.1f %.1fA%.1f %.1f 0 0 1 %.1f %.1f", start, from.x, from.y, radius, radius,
           to.x, to.y);
}

static void draw_error_scale(csvm_output *output, const struct report *report)
{
    double period = csvm_ring_period(report->ring);
    bool in_steps = period == 0 && report->error_bins == report->classes;
    double whole = period > 0 ? period : report->classes;
    int marks = in_steps ? report->classes : 12;
    int step = (marks + MOST_NAMES - 1) / MOST_NAMES;
    for (int mark = -((marks - 1) / 2 / step * step); mark <= marks / 2; mark += step) {
        double turns = (is_clockwise(report) ? 1 : -1) * (double)mark / marks;
        draw_spoke(output, turns);
        open_label(output, turns);
        markup(output, "%s%.3g%s</text>\n",
               mark < 0            ? "&#8722;"
               : 2 * mark == marks ? "&#177;"
               : mark > 0          ? "+"
                                   : "",
               abs(mark) * whole / marks, period == 360 ? "&#176;" : "");
    }
}

static void draw_share_circles(csvm_output *output, double greatest)
{
    static const double SHARES[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1};
    double last = 0;
    for (size_t i = 0; i < sizeof SHARES / sizeof *SHARES && SHARES[i] <= greatest; i++) {
        double radius = RADIUS * sqrt(SHARES[i] / greatest);
        if (radius - last < 36)
            continue;
        struct spot spot = spot_at(0.545, last = radius);
        markup(output,
               "<circle class='rule' r='%.1f'/><text class='note' x='%.1f' y='%.1f'>%g%%</text>\n",
               radius, spot.x, spot.y, 100 * SHARES[i]);
    }
}

/* Of the errors or, with no true labels, of the predictions. A petal's area is its share. */
void draw_rose(csvm_output *output, const struct report *report)
{
    bool has_truth = report->scored > 0;
    const size_t *counts = has_truth ? report->errors : report->predicted;
    int bins = has_truth ? report->error_bins : report->bins;
    double total = (double)(has_truth ? report->scored : report->rows);
    double greatest = 0;
    for (int bin = 0; bin < bins; bin++)
        greatest = fmax(greatest, (double)counts[bin] / total);
    open_picture(output, "rose");
    markup(output, "<circle class='rule' r='%d'/>", RADIUS);
    (has_truth ? draw_error_scale : draw_class_names)(output, report);
    for (int bin = 0; bin < bins; bin++) {
        double turns = has_truth
                           ? (is_clockwise(report) ? 1 : -1) * (double)bin / bins
                           : turns_of_place(report, (bin + 0.5) * report->classes_per_bin - 0.5);
        markup(output, "<path class='petal' d='M0 0");
        draw_curve(output, 'L', turns, 0.5 / bins,
                   RADIUS * sqrt((double)counts[bin] / total / greatest));
        markup(output, "z'><title>%zu</title></path>\n", counts[bin]);
    }
    draw_share_circles(output, greatest);
    markup(output, "</svg>\n");
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double rim_length(const struct report *report)
{
    double lengths[MOST_DOTS];
    for (size_t i = 0; i < report->dot_count; i++)
        lengths[i] = hypot(report->dots[i].x, report->dots[i].y);
    qsort(lengths, report->dot_count, sizeof *lengths, by_size);
    return fmax(1.05 * lengths[(size_t)(DOTS_INSIDE * (double)report->dot_count)], 1e-300);
}

static void draw_sectors(csvm_output *output, const struct report *report)
{
    for (int which = 0; which < report->classes; which++) {
        if (report->classes <= MOST_LINES)
            draw_spoke(output, turns_of_place(report, which - 0.5));
        markup(output, "<path fill='none' stroke='#%06x' stroke-width='%d' d='",
               colour_of_class(report, which), BAND);
        draw_curve(output, 'M', turns_of_place(report, which), 0.5 / report->classes,
                   RADIUS + BAND);
        markup(output, "'/>\n");
    }
}

void draw_plane(csvm_output *output, const struct report *report)
{
    double rim = rim_length(report);
    double size = fmin(5, fmax(1.9, 70 / sqrt((double)report->dot_count)));
    open_picture(output, "plane");
    draw_sectors(output, report);
    draw_class_names(output, report);
    markup(output, "<g class='dots'>\n");
    for (const struct dot *dot = report->dots; dot < report->dots + report->dot_count; dot++) {
        double place = atan2(dot->y, dot->x) / (2 * M_PI) * report->classes - 0.5;
        struct spot spot =
            spot_at(turns_of_place(report, place), RADIUS * fmin(hypot(dot->x, dot->y) / rim, 1));
        markup(output, "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='#%06x'/>\n", spot.x, spot.y,
               size, colour_of_class(report, dot->truth));
    }
    markup(output, "</g></svg>\n");
}
