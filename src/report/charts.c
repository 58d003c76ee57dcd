/* A forecast's line charts: skill by horizon, error over time, and the coverage of its arcs. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "report/tally.h"

/* In pixels. */
enum { WIDTH = 520, HEIGHT = 420, LEFT = 62, RIGHT = 500, TOP = 44, BOTTOM = 362, FONT = 14 };
enum { TICKS = 5, MOST_HORIZON_NAMES = 12, MOST_KEYED = 6, KEY_WIDTH = 150, DAY = 86400 };

static const unsigned FORECAST = 0x2171b5, NO_CHANGE = 0xd95f02, CONSTANT = 0x98a2b3;

struct chart {
    csvm_output *output;
    double left, right, top; /* the values at the edges; the bottom is 0 */
    double key_at;
};

struct point {
    double x, y; /* NaN for y leaves a break in the line */
};

static double across(const struct chart *chart, double x)
{
    return LEFT + (RIGHT - LEFT) * (x - chart->left) / (chart->right - chart->left);
}

static double down(const struct chart *chart, double y)
{
    return BOTTOM - (BOTTOM - TOP) * y / chart->top;
}

/* 1, 2 or 5 times a power of ten, so that about TICKS of them reach the greatest value. */
static double tick_step(double greatest)
{
    double power = pow(10, floor(log10(greatest / TICKS)));
    double ratio = greatest / TICKS / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void open_chart(struct chart *chart, const char *name, const char *x_title,
                       const char *y_title)
{
    chart->top = chart->top > 1e-100 && chart->top < 1e100 ? chart->top : 1;
    double step = tick_step(chart->top);
    int ticks = (int)ceil(chart->top / step);
    chart->top = step * ticks;
    chart->key_at = LEFT;
    markup(chart->output, "<svg id='%s' viewBox='0 0 %d %d' font-size='%d'>\n", name, WIDTH, HEIGHT,
           FONT);
    for (int tick = 0; tick <= ticks; tick++)
        markup(chart->output,
               "<path class='rule' d='M%d %.1fH%d'/><text x='%d' y='%.1f' "
               "text-anchor='end'>%.4g</text>\n",
               LEFT, down(chart, tick * step), RIGHT, LEFT - 8, down(chart, tick * step),
               tick * step);
    markup(chart->output,
           "<text class='axis' x='%d' y='%d'>%s</text><text class='axis' transform='translate(10 "
           "%d) rotate(-90)'>%s</text>\n",
           (LEFT + RIGHT) / 2, HEIGHT - 12, x_title, (TOP + BOTTOM) / 2, y_title);
}

static void mark_x(const struct chart *chart, double x, const char *name)
{
    markup(chart->output, "<path class='rule' d='M%.1f %dv5'/><text x='%.1f' y='%d'>",
           across(chart, x), BOTTOM, across(chart, x), BOTTOM + 17);
    markup_text(chart->output, name, LONGEST_NAME);
    markup(chart->output, "</text>\n");
}

static void add_key(struct chart *chart, const char *name, unsigned colour, double width)
{
    markup(chart->output,
           "<path class='line' stroke='#%06x' d='M%.0f 16h20'/><text x='%.0f' y='16' "
           "text-anchor='start'>",
           colour, chart->key_at, chart->key_at + 26);
    markup_text(chart->output, name, LONGEST_NAME);
    markup(chart->output, "</text>\n");
    chart->key_at += width;
}

static int by_x(const void *a, const void *b)
{
    double x = ((const struct point *)a)->x;
    double other = ((const struct point *)b)->x;
    return (x > other) - (x < other);
}

static void draw_line(const struct chart *chart, struct point *points, size_t count,
                      unsigned colour, double dot_radius)
{
    qsort(points, count, sizeof *points, by_x);
    markup(chart->output, "<g fill='#%06x'><path class='line' stroke='#%06x' d='", colour, colour);
    for (size_t i = 0; i < count; i++)
        if (isfinite(points[i].y))
            markup(chart->output, "%c%.1f %.1f", i > 0 && isfinite(points[i - 1].y) ? 'L' : 'M',
                   across(chart, points[i].x), down(chart, points[i].y));
    markup(chart->output, "'/>\n");
    for (size_t i = 0; i < count; i++)
        if (isfinite(points[i].y))
            markup(chart->output,
                   "<circle cx='%.1f' cy='%.1f' r='%g'><title>%.4g</title></circle>\n",
                   across(chart, points[i].x), down(chart, points[i].y), dot_radius, points[i].y);
    markup(chart->output, "</g>\n");
}

void draw_skill(csvm_output *output, const struct report *report)
{
    const struct predictions_file *file = report->file;
    size_t count = file->horizons;
    struct point *points = program_allocate(file->program, 3 * count, sizeof *points);
    struct chart chart = {output};
    for (size_t h = 0; h < count; h++) {
        const struct outlook *outlook = &file->outlooks[h];
        double scores[] = {
            csvm_scores_get(outlook->scores, csvm_baselines_metric(outlook->baselines)),
            csvm_baselines_no_change(outlook->baselines),
            csvm_baselines_best_constant(outlook->baselines)};
        for (size_t line = 0; line < 3; line++) {
            points[line * count + h] =
                (struct point){csvm_model_ahead_seconds(file->model, h), scores[line]};
            chart.top = fmax(chart.top, scores[line]);
        }
        chart.right = fmax(chart.right, 1.04 * points[h].x);
    }
    open_chart(&chart, "skill", "ahead", metric_name(report));
    for (size_t h = 0; h < count; h += (count + MOST_HORIZON_NAMES - 1) / MOST_HORIZON_NAMES)
        mark_x(&chart, points[h].x, file->outlooks[h].ahead);
    add_key(&chart, "forecast", FORECAST, KEY_WIDTH);
    add_key(&chart, "no change", NO_CHANGE, KEY_WIDTH);
    add_key(&chart, "best constant", CONSTANT, KEY_WIDTH);
    draw_line(&chart, points + 2 * count, count, CONSTANT, 4);
    draw_line(&chart, points + count, count, NO_CHANGE, 4);
    draw_line(&chart, points, count, FORECAST, 4);
    markup(output, "</svg>\n");
    free(points);
}

static void mark_times(const struct chart *chart, bool are_dates)
{
    for (int tick = 0; tick < 4; tick++) {
        double seconds = chart->left + (chart->right - chart->left) * (tick + 0.5) / 4;
        char name[32];
        struct tm parts;
        if (are_dates && gmtime_r(&(time_t){(time_t)seconds}, &parts))
            strftime(name, sizeof name,
                     chart->right - chart->left > 8 * DAY ? "%Y-%m-%d" : "%m-%d %H:%M", &parts);
        else
            snprintf(name, sizeof name, "%.6g", seconds);
        mark_x(chart, seconds, name);
    }
}

void draw_timeline(csvm_output *output, const struct report *report)
{
    const struct timeline *timeline = &report->timeline;
    struct point forecast[SPANS];
    struct point no_change[SPANS];
    struct chart chart = {output, INFINITY, -INFINITY};
    for (size_t i = 0; i < SPANS; i++) {
        struct span span = timeline->spans[i];
        double start = timeline->start + (double)i * timeline->length;
        forecast[i] = (struct point){start + timeline->length / 2, span.forecast / span.rows};
        no_change[i] = (struct point){forecast[i].x, span.no_change / span.rows};
        if (span.rows > 0)
            chart = (struct chart){output, fmin(chart.left, start), start + timeline->length,
                                   fmax(chart.top, fmax(forecast[i].y, no_change[i].y))};
    }
    open_chart(&chart, "timeline", "time", metric_name(report));
    mark_times(&chart, report->has_dates);
    add_key(&chart, "forecast", FORECAST, KEY_WIDTH);
    add_key(&chart, "no change", NO_CHANGE, KEY_WIDTH);
    draw_line(&chart, no_change, SPANS, NO_CHANGE, 2);
    draw_line(&chart, forecast, SPANS, FORECAST, 2);
    markup(output, "</svg>\n");
}

void draw_coverage(csvm_output *output, const struct report *report)
{
    const struct predictions_file *file = report->file;
    struct chart chart = {output, 0, 100, 100};
    open_chart(&chart, "coverage", "stated, in per cent", "actual, in per cent");
    for (int stated = 0; stated <= 100; stated += 100 / TICKS) {
        char name[8];
        snprintf(name, sizeof name, "%d", stated);
        mark_x(&chart, stated, name);
    }
    markup(output, "<path class='rule' stroke-dasharray='5' stroke-width='2' d='M%d %dL%d %d'/>\n",
           LEFT, BOTTOM, RIGHT, TOP);
    for (size_t h = 0; h < file->horizons; h++) {
        struct point points[MOST_ARCS];
        for (size_t arc = 0; arc < file->wanted.arcs; arc++)
            points[arc] = (struct point){
                100 * file->wanted.coverages[arc],
                csvm_scores_get(file->outlooks[h].arc_scores[arc], CSVM_ARC_COVERAGE)};
        unsigned colour =
            shade_colour(0.65 * (double)(file->horizons - 1 - h) / (double)file->horizons);
        if (file->horizons <= MOST_KEYED || h == 0 || h + 1 == file->horizons)
            add_key(&chart, file->outlooks[h].ahead, colour, (double)(RIGHT - LEFT) / MOST_KEYED);
        draw_line(&chart, points, file->wanted.arcs, colour, 3.5);
    }
    markup(output, "</svg>\n");
}
