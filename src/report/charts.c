/* A forecast's charts: skill by horizon, error over time, coverage, and the latest forecasts. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "report/tally.h"

/* In pixels. */
enum { WIDTH = 520, HEIGHT = 420, LEFT = 62, RIGHT = 500, TOP = 44, BOTTOM = 362, FONT = 14 };
enum { LONGEST_AXIS_TITLE = 36, TRACE_EXTRA_WIDTH = 1100 };
enum { TICKS = 5, MOST_HORIZON_NAMES = 12, MOST_KEYED = 6, KEY_WIDTH = 150, DAY = 86400 };

static const unsigned FORECAST = 0x2171b5, NO_CHANGE = 0xd95f02, CONSTANT = 0x98a2b3,
                      OBSERVED = 0x1d2939;

struct chart {
    csvm_output *output;
    double left, right, top, bottom; /* the values at the edges */
    const char *unit;                /* after each number on the upright axis */
    int extra_width;
    double key_at;
};

struct point {
    double x, y; /* NaN for y leaves a break in the line */
};

static double across(const struct chart *chart, double x)
{
    return LEFT +
           (RIGHT + chart->extra_width - LEFT) * (x - chart->left) / (chart->right - chart->left);
}

static double down(const struct chart *chart, double y)
{
    return BOTTOM - (BOTTOM - TOP) * (y - chart->bottom) / (chart->top - chart->bottom);
}

/* 1, 2 or 5 times a power of ten, so that about TICKS of them reach the greatest value. */
static double tick_step(double greatest)
{
    double power = pow(10, floor(log10(greatest / TICKS)));
    double ratio = greatest / TICKS / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void open_frame(struct chart *chart, const char *name, const char *x_title,
                       const char *y_title)
{
    chart->key_at = LEFT;
    markup(chart->output, "<svg id='%s' viewBox='0 0 %d %d' font-size='%d'>\n", name,
           WIDTH + chart->extra_width, HEIGHT, FONT);
    markup(chart->output,
           "<text class='axis' x='%d' y='%d'>%s</text><text class='axis' transform='translate(8 "
           "%d) rotate(-90)'>",
           (LEFT + RIGHT + chart->extra_width) / 2, HEIGHT - 12, x_title, (TOP + BOTTOM) / 2);
    markup_text(chart->output, y_title, LONGEST_AXIS_TITLE);
    markup(chart->output, "</text>\n");
}

/* Draws the rule, and leaves the text for its name open. */
static void open_y_mark(const struct chart *chart, double y)
{
    markup(chart->output,
           "<path class='rule' d='M%d %.1fH%d'/><text x='%d' y='%.1f' text-anchor='end'>", LEFT,
           down(chart, y), RIGHT + chart->extra_width, LEFT - 6, down(chart, y));
}

/* Widens the upright axis to round numbers. */
static void open_chart(struct chart *chart, const char *name, const char *x_title,
                       const char *y_title)
{
    double span = chart->top - chart->bottom;
    double step =
        tick_step(span > 1e-100 && span < 1e100 ? fmax(span, 1e-9 * fabs(chart->top)) : 1);
    chart->bottom = step * floor(chart->bottom / step);
    int ticks = (int)fmin(fmax(ceil((chart->top - chart->bottom) / step), 1), 2 * TICKS);
    chart->top = chart->bottom + step * ticks;
    open_frame(chart, name, x_title, y_title);
    for (int tick = 0; tick <= ticks; tick++) {
        open_y_mark(chart, chart->bottom + tick * step);
        markup(chart->output, "%.5g%s</text>\n", chart->bottom + tick * step,
               chart->unit ? chart->unit : "");
    }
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
    struct chart chart = {output, .unit = unit_of(report)};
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
        chart.right = fmax(chart.right, (count > 1 ? 1.04 : 2) * points[h].x);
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

const char *spell_date(double seconds, const char *format, char text[DATE_SIZE])
{
    struct tm parts;
    if (!format || fabs(seconds) > 1e11 || !gmtime_r(&(time_t){(time_t)seconds}, &parts) ||
        !strftime(text, DATE_SIZE, format, &parts))
        snprintf(text, DATE_SIZE, "%.6g", seconds);
    return text;
}

/* At round times, in UTC. */
static void mark_times(const struct chart *chart, bool are_dates, int most)
{
    static const double STEPS[] = {1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 43200};
    double least = (chart->right - chart->left) / most;
    double step = are_dates ? DAY * ceil(least / DAY) : tick_step(TICKS * least);
    for (size_t i = sizeof STEPS / sizeof *STEPS; are_dates && i-- > 0 && STEPS[i] >= least;)
        step = STEPS[i];
    const char *format = !are_dates    ? NULL
                         : step >= DAY ? "%Y-%m-%d"
                         : step >= 60  ? "%m-%d %H:%M"
                                       : "%H:%M:%S";
    for (int tick = 0; tick <= most; tick++) {
        char name[DATE_SIZE];
        double seconds = step * (ceil(chart->left / step) + tick);
        if (seconds <= chart->right)
            mark_x(chart, seconds, spell_date(seconds, format, name));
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
    chart.unit = unit_of(report);
    open_chart(&chart, "timeline", "time", metric_name(report));
    mark_times(&chart, report->has_dates, TICKS - 1);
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
        char name[12];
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

/* A label's height in the trace: on a ring, in steps from the first class. NaN if it has none. */
static double height_of(const struct report *report, double label)
{
    double period = period_of(report);
    if (!report->ring || !isfinite(label))
        return isfinite(label) ? label : NAN;
    if (period == 0)
        return csvm_ring_place(report->ring, label) < 0 ? (double)NAN
                                                        : csvm_ring_place(report->ring, label);
    double turns = (label - csvm_ring_label(report->ring, 0)) / period;
    return (turns - floor(turns)) * report->classes;
}

/* An arc that passes the top goes on from the bottom. */
static void draw_band(const struct chart *chart, const struct report *report, double x,
                      const double *ends)
{
    double margin = csvm_model_predicts_angles(report->model) ? 0 : 0.5;
    double first = height_of(report, ends[0]);
    double last = height_of(report, ends[1]);
    last += last < first ? report->classes : 0;
    for (int turn = -1; turn <= 1 && !isnan(first + last); turn++) {
        double from = fmax(first - margin + turn * report->classes, chart->bottom);
        double to = fmin(last + margin + turn * report->classes, chart->top);
        if (from < to)
            markup(chart->output, "M%.1f %.1fV%.1f", across(chart, x), down(chart, from),
                   down(chart, to));
    }
}

static void open_trace(struct chart *chart, const struct report *report, const struct trace *trace)
{
    const char *label = csvm_model_column(report->file->model, 0);
    if (!report->ring) {
        chart->top = chart->bottom = trace->rows->forecast;
        for (const struct traced *row = trace->rows; row < trace->rows + trace->count; row++) {
            chart->top = fmax(chart->top, fmax(row->forecast, height_of(report, row->observed)));
            chart->bottom =
                fmin(chart->bottom, fmin(row->forecast, height_of(report, row->observed)));
        }
        open_chart(chart, "trace", "time", label);
        return;
    }
    chart->top = report->classes;
    open_frame(chart, "trace", "time", label);
    for (int place = 0; place <= report->classes; place += (report->classes + 3) / 4) {
        open_y_mark(chart, place);
        draw_class_name(chart->output, report, place % report->classes);
        markup(chart->output, "</text>\n");
    }
}

static void draw_dots(const struct chart *chart, const struct report *report,
                      const struct trace *trace, double shift, bool are_forecasts)
{
    markup(chart->output, "<g class='%s' fill='#%06x'>\n", are_forecasts ? "forecast" : "observed",
           are_forecasts ? FORECAST : OBSERVED);
    for (const struct traced *row = trace->rows; row < trace->rows + trace->count; row++) {
        double height = height_of(report, are_forecasts ? row->forecast : row->observed);
        if (!isnan(height))
            markup(chart->output, "<circle cx='%.1f' cy='%.1f' r='3'/>\n",
                   across(chart, row->time + shift), down(chart, height));
    }
    markup(chart->output, "</g>\n");
}

void draw_trace(csvm_output *output, const struct report *report)
{
    struct trace trace = report->trace;
    trim_trace(&trace);
    double ahead = csvm_model_ahead_seconds(report->file->model, report->outlook->horizon);
    double step = ahead;
    for (size_t i = 1; i < trace.count; i++)
        step = fmin(step, trace.rows[i].time - trace.rows[i - 1].time);
    struct chart chart = {output, trace.rows->time - step,
                          trace.rows[trace.count - 1].time + ahead + step,
                          .extra_width = TRACE_EXTRA_WIDTH};
    open_trace(&chart, report, &trace);
    markup(output, "<path class='band' stroke-opacity='.7' stroke-width='%.2f' d='",
           fmax(across(&chart, chart.left + step) - LEFT, 1));
    for (const struct traced *row = trace.rows; row < trace.rows + trace.count; row++)
        draw_band(&chart, report, row->time + ahead, row->arc);
    markup(output, "'/>\n");
    mark_times(&chart, report->has_dates, 2 * TICKS);
    add_key(&chart, "forecast", FORECAST, KEY_WIDTH);
    add_key(&chart, "observed", OBSERVED, KEY_WIDTH);
    draw_dots(&chart, report, &trace, ahead, true);
    draw_dots(&chart, report, &trace, 0, false);
    markup(output, "</svg>\n");
}
