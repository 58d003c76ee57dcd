#include "learn/aggregation.h"

#include <math.h>
#include <string.h>

enum { MOST_EVEN_RUNS = 24 };

/* The making of a new set of variables. */
struct refining {
    const struct aggregation *aggregation;
    const double *const *f;
    size_t width, runs;
    size_t old_variable;                /* the first of the present point */
    bool starts[CSVM_LARGEST_RING + 1]; /* whether a run starts at each of its lines */
    struct multipliers made;
    /* The last run that started at each line, so that points of one class can share directions. */
    struct {
        uint32_t place, end, direction;
    } recent[CSVM_LARGEST_RING];
};

/* Each line has a gain of 1. */
static size_t width_of(const struct multipliers *multipliers, size_t variable)
{
    return (size_t)multipliers->directions[multipliers->variables[variable].direction].gain;
}

static const struct direction *normals_of(const struct aggregation *aggregation, size_t point)
{
    return aggregation->normals + aggregation->places[point] * aggregation->lines;
}

static double line_gradient(struct direction normal, const double *const *f, size_t point)
{
    return normal.x * f[0][point] - normal.gain + normal.y * f[1][point];
}

static void cut_around(struct refining *refining, size_t line)
{
    for (size_t away = 0; away <= refining->runs * refining->width; away += refining->width) {
        refining->starts[line - smaller(away, line)] = true;
        refining->starts[smaller(line + away, refining->aggregation->lines)] = true;
    }
}

/* If the margin nowhere crosses 1, the line where it comes nearest is where it may soon do so. */
static void cut_at_crossings(struct refining *refining, size_t point)
{
    const struct aggregation *aggregation = refining->aggregation;
    const double *const *f = refining->f;
    const struct direction *normals = normals_of(aggregation, point);
    double previous = line_gradient(normals[0], f, point);
    double least = fabs(previous);
    size_t nearest = 0;
    bool crosses = false;
    for (size_t line = 1; line < aggregation->lines; line++) {
        double gradient = line_gradient(normals[line], f, point);
        if ((gradient < 0) != (previous < 0)) {
            cut_around(refining, line);
            crosses = true;
        }
        if (fabs(gradient) < least) {
            least = fabs(gradient);
            nearest = line;
        }
        previous = gradient;
    }
    if (!crosses)
        cut_around(refining, nearest);
}

/* Sets `starts`, and each line's alpha, for the next point. Every change of alpha starts a run. */
static void plan_runs(struct refining *refining, size_t point, double *alphas)
{
    const struct multipliers *old = &refining->aggregation->multipliers;
    size_t lines = refining->aggregation->lines;
    memset(refining->starts, 0, lines);
    refining->starts[0] = refining->starts[lines] = true;
    if (pieces_of(lines, refining->width) > MOST_EVEN_RUNS)
        cut_at_crossings(refining, point);
    else
        for (size_t line = 0; line < lines; line += refining->width)
            refining->starts[line] = true;
    for (size_t line = 0; old->count > 0 && line < lines; refining->old_variable++) {
        double alpha = old->variables[refining->old_variable].alpha;
        refining->starts[line] |= line > 0 && alpha != alphas[line - 1];
        for (size_t end = line + width_of(old, refining->old_variable); line < end; line++)
            alphas[line] = alpha;
    }
}

static void add_run(struct refining *refining, size_t point, size_t first, size_t end, double alpha)
{
    struct multipliers *made = &refining->made;
    uint32_t place = refining->aggregation->places[point];
    if (refining->recent[first].place != place || refining->recent[first].end != end) {
        const struct direction *normals = normals_of(refining->aggregation, point);
        struct direction sum = {.gain = (double)(end - first)};
        for (size_t line = first; line < end; line++) {
            sum.x += normals[line].x;
            sum.y += normals[line].y;
        }
        refining->recent[first].place = place;
        refining->recent[first].end = (uint32_t)end;
        refining->recent[first].direction = (uint32_t)made->direction_count;
        made->directions[made->direction_count++] = sum;
    }
    made->variables[made->count++] =
        (struct variable){(uint32_t)point, refining->recent[first].direction, alpha};
}

/* Returns how many runs there are. It makes their variables once there is room for them. */
static size_t make_runs(struct refining *refining, double *alphas)
{
    size_t count = 0;
    refining->old_variable = 0;
    for (size_t point = 0; point < refining->aggregation->point_count; point++) {
        plan_runs(refining, point, alphas);
        for (size_t first = 0, end = 1; end <= refining->aggregation->lines; end++) {
            if (!refining->starts[end])
                continue;
            if (refining->made.variables)
                add_run(refining, point, first, end, alphas[first]);
            first = end;
            count++;
        }
    }
    return count;
}

bool aggregation_refine(struct aggregation *aggregation, const double *const *f, size_t width,
                        size_t runs)
{
    csvm_context *context = aggregation->context;
    struct refining refining = {aggregation, f, width, runs};
    double alphas[CSVM_LARGEST_RING] = {0};
    size_t count = make_runs(&refining, alphas);
    if (count > UINT32_MAX)
        return fail(context, CSVM_BAD_INPUT, "too many rows for the solver");
    struct pool old = aggregation->storage;
    aggregation->storage = (struct pool){0};
    refining.made.variables =
        pool_take(context, &aggregation->storage, count, sizeof(struct variable));
    refining.made.directions =
        pool_take(context, &aggregation->storage, count, sizeof(struct direction));
    bool ok = refining.made.variables && refining.made.directions;
    if (ok)
        make_runs(&refining, alphas);
    aggregation->multipliers = refining.made;
    pool_free(&old);
    return ok;
}

double aggregation_hidden_violation(const struct aggregation *aggregation, const double *const *f,
                                    const double *bounds)
{
    const struct multipliers *multipliers = &aggregation->multipliers;
    double worst = 0;
    for (size_t v = 0, first = 0; v < multipliers->count; first += width_of(multipliers, v++)) {
        struct variable variable = multipliers->variables[v];
        size_t width = width_of(multipliers, v);
        first %= aggregation->lines;
        for (size_t line = first; width > 1 && line < first + width; line++) {
            double gradient =
                line_gradient(normals_of(aggregation, variable.point)[line], f, variable.point);
            if (gradient < 0 ? variable.alpha < bounds[variable.point] : variable.alpha > 0)
                worst = fabs(gradient) > worst ? fabs(gradient) : worst;
        }
    }
    return worst;
}
