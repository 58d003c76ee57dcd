#include "search/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const KEYS[CSVM_AXES] = {"s", "log2c", "log2g", "log2p"};
static const char LETTERS[CSVM_AXES] = {'s', 'c', 'g', 'p'};

bool search_shows(const struct search *search, size_t axis)
{
    return search->axes[axis].count > (axis == CSVM_AXIS_TYPE ? 1 : 0);
}

const char *axis_key(size_t axis)
{
    return KEYS[axis];
}

static size_t length_of(const struct search *search, size_t axis)
{
    return search->axes[axis].count > 0 ? search->axes[axis].count : 1;
}

static size_t cell_of(const struct search *search, const size_t *at)
{
    size_t cell = 0;
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        cell = cell * length_of(search, axis) + at[axis];
    return cell;
}

static void add_points(struct search *search, size_t type, size_t cost, size_t gamma)
{
    size_t epsilons[MOST_AXIS_VALUES];
    size_t count = length_of(search, CSVM_AXIS_EPSILON);
    axis_order(count, epsilons);
    for (size_t i = 0; i < count; i++) {
        struct point point = {.at = {type, cost, gamma, epsilons[i]}, .rate = NAN};
        for (size_t axis = 0; axis < CSVM_AXES; axis++)
            point.values[axis] =
                search->axes[axis].count ? search->axes[axis].values[point.at[axis]] : 0;
        search->turn_of_cell[cell_of(search, point.at)] = search->count;
        search->points[search->count++] = point;
    }
}

/* The axis that is less used, as a share of its length, gets its next value, paired with all that
 * the other has had. */
static void add_type(struct search *search, size_t type)
{
    size_t costs[MOST_AXIS_VALUES];
    size_t gammas[MOST_AXIS_VALUES];
    size_t cost_count = length_of(search, CSVM_AXIS_COST);
    size_t gamma_count = length_of(search, CSVM_AXIS_GAMMA);
    axis_order(cost_count, costs);
    axis_order(gamma_count, gammas);
    for (size_t c = 0, g = 0; c < cost_count || g < gamma_count;) {
        bool is_cost_next = c * gamma_count < g * cost_count;
        for (size_t i = 0; i < (is_cost_next ? g : c); i++)
            add_points(search, type, costs[is_cost_next ? c : i], gammas[is_cost_next ? i : g]);
        c += is_cost_next;
        g += !is_cost_next;
    }
}

void search_lay_out(struct program *program, struct search *search)
{
    size_t cells = 1;
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        cells *= length_of(search, axis);
    if (cells > MOST_POINTS)
        program_fail(program, "the grid has more than %d points", MOST_POINTS);
    search->points = program_allocate(program, cells, sizeof *search->points);
    search->turn_of_cell = program_allocate(program, cells, sizeof *search->turn_of_cell);
    search->best.rate = NAN;
    for (size_t type = 0; type < length_of(search, CSVM_AXIS_TYPE); type++) {
        search->bests[type].rate = NAN;
        add_type(search, type);
    }
}

void search_free(struct search *search)
{
    free(search->points);
    free(search->turn_of_cell);
}

struct point *search_find(const struct search *search, const double *values)
{
    size_t at[CSVM_AXES] = {0};
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        if (search_shows(search, axis) &&
            (at[axis] = axis_find(&search->axes[axis], values[axis])) == search->axes[axis].count)
            return NULL;
    return &search->points[search->turn_of_cell[cell_of(search, at)]];
}

bool search_prefers(const struct search *search, double rate, double other)
{
    return csvm_score_is_error(search->metric) ? rate < other : rate > other;
}

static csvm_point result_of(const struct point *point)
{
    csvm_point result = {.score = point->rate, .state = point->state};
    memcpy(result.values, point->values, sizeof result.values);
    return result;
}

static void compete(const struct search *search, const struct point *point, struct point *best)
{
    csvm_point challenger = result_of(point);
    csvm_point holder = result_of(best);
    if (point->state == CSVM_POINT_DONE && csvm_point_beats(search->metric, &challenger, &holder))
        *best = *point;
}

static struct spelling spell_value(const struct search *search, const struct point *point,
                                   size_t axis, bool as_float)
{
    struct spelling spelling = spell_float(point->values[axis]);
    if (axis == CSVM_AXIS_TYPE || !(as_float || search->axes[axis].is_given))
        snprintf(spelling.text, sizeof spelling.text, "%.17g", point->values[axis]);
    return spelling;
}

static struct spelling spell_parameter(const struct search *search, const struct point *point,
                                       size_t axis)
{
    return axis == CSVM_AXIS_TYPE ? spell_value(search, point, axis, false)
                                  : spell_float(pow(2, point->values[axis]));
}

static void print_parameters(const struct search *search, const struct point *point, FILE *stream)
{
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        if (search_shows(search, axis))
            fprintf(stream, "%c=%s, ", LETTERS[axis], spell_parameter(search, point, axis).text);
    fprintf(stream, "rate=%s", spell_float(point->rate).text);
}

void search_report(struct search *search, const struct point *point, FILE *stream)
{
    size_t type = axis_find(&search->axes[CSVM_AXIS_TYPE], point->values[CSVM_AXIS_TYPE]);
    compete(search, point, &search->bests[type]);
    compete(search, point, &search->best);
    fputs(point->is_resumed ? "[resumed]" : "[local]", stream);
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        if (search_shows(search, axis))
            fprintf(stream, " %s", spell_value(search, point, axis, point->is_resumed).text);
    fprintf(stream, " %s", spell_float(point->rate).text);
    if (!isnan(search->best.rate)) {
        fputs(" (best ", stream);
        print_parameters(search, &search->best, stream);
        fputs(")", stream);
    }
    fputs("\n", stream);
}

void search_conclude(const struct search *search, FILE *stream)
{
    const struct axis *types = &search->axes[CSVM_AXIS_TYPE];
    for (size_t type = 0; types->count > 1 && type < types->count; type++) {
        if (isnan(search->bests[type].rate))
            continue;
        bool wins = types->values[type] == search->best.values[CSVM_AXIS_TYPE];
        fputs(wins ? "winner: " : "  also: ", stream);
        print_parameters(search, wins ? &search->best : &search->bests[type], stream);
        fputs("\n", stream);
    }
    for (size_t axis = CSVM_AXIS_COST; axis < CSVM_AXES; axis++)
        if (search_shows(search, axis))
            fprintf(stream, "%s ", spell_parameter(search, &search->best, axis).text);
    fprintf(stream, "%s\n", spell_float(search->best.rate).text);
}

void search_name_point(const struct search *search, const struct point *point, char *text)
{
    size_t length = 0;
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        if (search_shows(search, axis))
            length +=
                (size_t)snprintf(text + length, LINE_SIZE - length, "%s%s=%s", length ? " " : "",
                                 KEYS[axis], spell_value(search, point, axis, false).text);
}
