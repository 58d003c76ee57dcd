#include "search/plot.h"

#include <math.h>
#include <stdlib.h>

#include "cli/markup.h"

enum { LONGEST_TITLE = 200 };

/* In pixels. */
enum { LEFT = 70, RIGHT = 20, TOP = 112, PANEL_TOP = 30, PANEL_BOTTOM = 56 };
enum { KEY_TOP = 62, KEY_HEIGHT = 14, KEY_STEPS = 40, KEY_STEP_WIDTH = 11, KEY_TICKS = 4 };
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
    double *rates; /* the distinct ones of the points that converged, the best first */
    size_t rate_count;
};

/* From 0 at the best to 1 at the worst. It goes by rank, since the rates that matter are close
 * together and the rest are far off. */
static double shade_of(const struct plot *plot, double rate)
{
    size_t low = 0;
    for (size_t high = plot->rate_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (search_prefers(plot->search, plot->rates[middle], rate))
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? 0 : (double)low / (double)(plot->rate_count - 1);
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
    bool competes = point->state == CSVM_POINT_DONE;
    double shade = competes ? shade_of(plot, point->rate) : 1;
    char name[LINE_SIZE];
    char rate[SPELLING_SIZE] = "failed";
    search_name_point(plot->search, point, name);
    if (!isnan(point->rate))
        snprintf(rate, sizeof rate, competes ? "%.4g" : "(%.4g)", point->rate);
    draw_box(plot, point);
    markup(plot->output, "fill='#%06x'><title>%s: %s%s</title></rect>\n",
           competes ? shade_colour(shade) : 0xccccccU, name, rate,
           point->state == CSVM_POINT_UNCONVERGED ? ", did not converge" : "");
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

static void draw_key(const struct plot *plot)
{
    for (int step = 0; step < KEY_STEPS; step++)
        markup(plot->output, "<rect x='%d' y='%d' width='%d' height='%d' fill='#%06x'/>\n",
               LEFT + step * KEY_STEP_WIDTH, KEY_TOP, KEY_STEP_WIDTH, KEY_HEIGHT,
               shade_colour(step / (KEY_STEPS - 1.0)));
    size_t last = plot->rate_count - 1;
    size_t ticks = last < KEY_TICKS ? last : KEY_TICKS;
    for (size_t tick = 0; tick <= ticks; tick++) {
        double rate = plot->rates[tick == 0 ? 0 : tick * last / ticks];
        double x = LEFT + KEY_STEPS * KEY_STEP_WIDTH * shade_of(plot, rate);
        markup(
            plot->output,
            "<path d='M%g %dv%d' stroke='black'/><text x='%g' y='%d' font-size='11'>%.4g</text>\n",
            x, KEY_TOP, KEY_HEIGHT + 4, x, KEY_TOP + KEY_HEIGHT + 16, rate);
    }
}

/* The overall winner has a solid frame, and the best of each other type a dashed one. */
static void draw_panel(const struct plot *plot, const struct point *best, double top)
{
    const struct search *search = plot->search;
    char name[LINE_SIZE];
    search_name_point(search, best, name);
    markup(plot->output, "<g transform='translate(0 %g)'>\n", top + PANEL_TOP);
    bool wins = best == &search->best;
    markup(plot->output,
           "<text x='%d' y='-10' text-anchor='start' font-weight='%s'>%s: %g at %s</text>\n", LEFT,
           wins ? "bold" : "normal", wins ? "Winner" : "Best of this type", best->rate, name);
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
        markup(plot->output, "fill='none' stroke='#ff7f0e' %s/>\n",
               wins ? "class='winner' stroke-width='4'"
                    : "class='best' stroke-width='2' stroke-dasharray='4 3'");
    }
    markup(plot->output, "</g>\n");
}

static int compare_rates(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The winner is among them even if it was resumed from outside the grid. */
static void rank_rates(struct program *program, struct plot *plot)
{
    const struct search *search = plot->search;
    double sign = csvm_score_is_error(search->metric) ? 1 : -1;
    double *rates = plot->rates = program_allocate(program, search->count + 1, sizeof *rates);
    size_t count = 0;
    rates[count++] = sign * search->best.rate;
    for (size_t i = 0; i < search->count; i++)
        if (search->points[i].state == CSVM_POINT_DONE)
            rates[count++] = sign * search->points[i].rate;
    qsort(rates, count, sizeof *rates, compare_rates);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || sign * rates[i] != rates[plot->rate_count - 1])
            rates[plot->rate_count++] = sign * rates[i];
}

static struct plot measure(struct program *program, const struct search *search)
{
    struct plot plot = {program->output, search, search->axes[CSVM_AXIS_COST].count,
                        search->axes[CSVM_AXIS_GAMMA].count};
    plot.columns += plot.columns == 0;
    plot.rows += plot.rows == 0;
    plot.cell_width = fmin(CELL_WIDTH, WIDEST_PANEL / (double)plot.columns);
    plot.cell_height = fmin(CELL_HEIGHT, TALLEST_PANEL / (double)plot.rows);
    rank_rates(program, &plot);
    return plot;
}

void plot_search(struct program *program, const struct search *search, const char *title,
                 const char *path)
{
    program_open_output(program, path);
    struct plot plot = measure(program, search);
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
           "</text>\n<text x='%d' y='50' text-anchor='start'>Cross-validated %s, shaded by rank: "
           "darker is better</text>\n",
           LEFT, csvm_score_name(search->metric));
    draw_key(&plot);
    for (size_t type = 0; type < types->count; type++) {
        bool wins = types->values[type] == search->best.values[CSVM_AXIS_TYPE];
        if (!isnan(search->bests[type].rate))
            draw_panel(&plot, wins ? &search->best : &search->bests[type],
                       TOP + panel_height * (double)type);
    }
    markup(plot.output, "</svg>\n");
    free(plot.rates);
    program_commit_output(program);
}
