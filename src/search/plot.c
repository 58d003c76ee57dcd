#include "search/plot.h"

#include <math.h>

#include "cli/markup.h"

enum { LONGEST_TITLE = 200 };

/* In pixels. */
enum { LEFT = 70, RIGHT = 20, TOP = 64, PANEL_TOP = 30, PANEL_BOTTOM = 56 };
enum {
    CELL_WIDTH = 56,
    CELL_HEIGHT = 30,
    WIDEST_PANEL = 1120,
    TALLEST_PANEL = 720,
    NARROWEST = 560
};

struct plot {
    csvm_output *output;
    const struct search *search;
    size_t columns, rows;
    double cell_width, cell_height;
    double best, worst;
};

/* From 0 at the best to 1 at the worst. The root spends more colour near the best. */
static double shade_of(const struct plot *plot, double rate)
{
    return plot->worst == plot->best ? 0 : sqrt((rate - plot->best) / (plot->worst - plot->best));
}

/* Cells from the axis's least value, whichever way it was given. */
static double rank_on(const struct axis *axis, size_t at)
{
    bool falls = axis->count > 1 && axis->values[1] < axis->values[0];
    return (double)(falls ? axis->count - 1 - at : at);
}

static double x_of(const struct plot *plot, size_t at)
{
    return LEFT + plot->cell_width * rank_on(&plot->search->axes[CSVM_AXIS_COST], at);
}

static double y_of(const struct plot *plot, size_t at)
{
    return plot->cell_height *
           ((double)plot->rows - 1 - rank_on(&plot->search->axes[CSVM_AXIS_GAMMA], at));
}

static void draw_box(const struct plot *plot, const struct point *point)
{
    markup(plot->output, "<rect x='%g' y='%g' width='%g' height='%g' ",
           x_of(plot, point->at[CSVM_AXIS_COST]), y_of(plot, point->at[CSVM_AXIS_GAMMA]),
           plot->cell_width, plot->cell_height);
}

static void draw_cell(const struct plot *plot, const struct point *point)
{
    bool failed = isnan(point->rate);
    double shade = failed ? 1 : shade_of(plot, point->rate);
    char name[LINE_SIZE];
    char rate[SPELLING_SIZE] = "failed";
    search_name_point(plot->search, point, name);
    if (!failed)
        snprintf(rate, sizeof rate, "%.4g", point->rate);
    draw_box(plot, point);
    markup(plot->output, "fill='#%06x'><title>%s: %s</title></rect>\n",
           failed ? 0xddddddU : shade_colour(shade), name, rate);
    if (plot->cell_width == CELL_WIDTH && plot->cell_height == CELL_HEIGHT)
        markup(plot->output, "<text x='%g' y='%g' font-size='11' fill='%s'>%s</text>\n",
               x_of(plot, point->at[CSVM_AXIS_COST]) + CELL_WIDTH / 2.0,
               y_of(plot, point->at[CSVM_AXIS_GAMMA]) + CELL_HEIGHT / 2.0 + 4, ink_for_shade(shade),
               rate);
}

static void draw_axes(const struct plot *plot)
{
    const struct axis *costs = &plot->search->axes[CSVM_AXIS_COST];
    const struct axis *gammas = &plot->search->axes[CSVM_AXIS_GAMMA];
    double height = plot->cell_height * (double)plot->rows;
    for (size_t at = 0; at < costs->count; at += (size_t)ceil(44 / plot->cell_width))
        markup(plot->output, "<text x='%g' y='%g'>%.4g</text>\n",
               x_of(plot, at) + plot->cell_width / 2, height + 18, costs->values[at]);
    for (size_t at = 0; at < gammas->count; at += (size_t)ceil(18 / plot->cell_height))
        markup(plot->output, "<text x='%d' y='%g' text-anchor='end'>%.4g</text>\n", LEFT - 8,
               y_of(plot, at) + plot->cell_height / 2 + 4, gammas->values[at]);
    if (costs->count > 0)
        markup(plot->output, "<text x='%g' y='%g'>log&#8322; C</text>\n",
               LEFT + plot->cell_width * (double)plot->columns / 2, height + 40);
    if (gammas->count > 0)
        markup(plot->output,
               "<text transform='translate(20 %g) rotate(-90)'>log&#8322; &#947;</text>\n",
               height / 2);
}

static void draw_panel(const struct plot *plot, const struct point *best, double top)
{
    const struct search *search = plot->search;
    char name[LINE_SIZE];
    search_name_point(search, best, name);
    markup(plot->output, "<g transform='translate(0 %g)'>\n", top + PANEL_TOP);
    markup(plot->output, "<text x='%d' y='-10' text-anchor='start'>best %g at %s</text>\n", LEFT,
           best->rate, name);
    for (const struct point *point = search->points; point < search->points + search->count;
         point++)
        if (point->values[CSVM_AXIS_TYPE] == best->values[CSVM_AXIS_TYPE] &&
            point->values[CSVM_AXIS_EPSILON] == best->values[CSVM_AXIS_EPSILON])
            draw_cell(plot, point);
    draw_axes(plot);
    const struct point *marked =
        search_find(search, best->values); /* a resumed one may be off it */
    if (marked) {
        draw_box(plot, marked);
        markup(plot->output, "class='best' fill='none' stroke='#ff7f0e' stroke-width='3'/>\n");
    }
    markup(plot->output, "</g>\n");
}

static struct plot measure(csvm_output *output, const struct search *search)
{
    struct plot plot = {output,
                        search,
                        search->axes[CSVM_AXIS_COST].count,
                        search->axes[CSVM_AXIS_GAMMA].count,
                        .best = search->best.rate,
                        .worst = search->best.rate};
    plot.columns += plot.columns == 0;
    plot.rows += plot.rows == 0;
    plot.cell_width = fmin(CELL_WIDTH, WIDEST_PANEL / (double)plot.columns);
    plot.cell_height = fmin(CELL_HEIGHT, TALLEST_PANEL / (double)plot.rows);
    for (const struct point *point = search->points; point < search->points + search->count;
         point++)
        if (!isnan(point->rate) && search_prefers(search, plot.worst, point->rate))
            plot.worst = point->rate;
    return plot;
}

void plot_search(struct program *program, const struct search *search, const char *title,
                 const char *path)
{
    program_open_output(program, path);
    struct plot plot = measure(program->output, search);
    const struct axis *types = &search->axes[CSVM_AXIS_TYPE];
    double panel_height = PANEL_TOP + plot.cell_height * (double)plot.rows + PANEL_BOTTOM;
    double width = fmax(LEFT + plot.cell_width * (double)plot.columns + RIGHT, NARROWEST);
    markup(
        plot.output,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%g' height='%g' font-family='sans-serif' "
        "font-size='13' text-anchor='middle'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
        "<text x='%d' y='28' text-anchor='start' font-size='17' font-weight='bold'>",
        width, TOP + panel_height * (double)types->count, LEFT);
    markup_text(plot.output, title, LONGEST_TITLE);
    markup(plot.output,
           "</text>\n<text x='%d' y='50' text-anchor='start'>Cross-validated %s, from %g (darkest) "
           "to %g</text>\n",
           LEFT, search->metric->name, plot.best, plot.worst);
    for (size_t type = 0; type < types->count; type++) {
        bool wins = types->values[type] == search->best.values[CSVM_AXIS_TYPE];
        if (!isnan(search->bests[type].rate))
            draw_panel(&plot, wins ? &search->best : &search->bests[type],
                       TOP + panel_height * (double)type);
    }
    markup(plot.output, "</svg>\n");
    program_commit_output(program);
}
