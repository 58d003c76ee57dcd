#include "kernel/boxes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"

enum { FEWEST_POINTS = 4096, FEWEST_REGION_TILES = 4, MOST_REGION_TILES = 64 };
enum { PROBES = 16 };
static const double MOST_IN_REACH = 0.4;                /* of the sampled pairs */
static const double FORMULA_COST = 20, OUTPUT_COST = 8; /* as layout.cost is */

/* A box is the low and the high end of each feature in turn, in the points' precision. */
struct region {
    size_t first, count;                /* of the targets */
    size_t features;                    /* that vary */
    uint8_t slots[MOST_BOXED_FEATURES]; /* those first, and then the constant ones */
    void *box;                          /* over all features, and the unseen one */
    /* Over the features that vary, and one more. That is 0 in every target, and in a source it
     * stands for all the others: it is the source's distance from the region along them. */
    char *tiles, *tile_boxes;
    struct pool storage;
};

static enum measure distance_of(const struct points *points)
{
    return points->layout->kernel->measure == MANHATTAN_DISTANCE ? MANHATTAN_DISTANCE
                                                                 : SQUARED_DISTANCE;
}

static double term_of(enum measure measure, double difference)
{
    return measure == SQUARED_DISTANCE ? difference * difference : fabs(difference);
}

/* The one difference whose term is this sum. */
static double difference_for(enum measure measure, double sum)
{
    return measure == SQUARED_DISTANCE ? sqrt(sum) : sum;
}

bool can_be_boxed(const struct kernel_formula *formula, const struct points *points, size_t count)
{
    return points->layout->kernel->reach && count >= FEWEST_POINTS && points->table.features > 0 &&
           points->table.features <= MOST_BOXED_FEATURES &&
           kernel_difference_error(formula, DOUBLE, points->largest_norm) < 1e-10;
}

bool may_be_narrow(const struct kernel_formula *formula, const struct points *points,
                   const uint32_t *which, size_t count)
{
    size_t features = points->table.features;
    if (!can_be_boxed(formula, points, count))
        return false;
    double probes[PROBES][MOST_BOXED_FEATURES];
    double reach = kernel_reach(formula, USUAL_LEAST_VALUE);
    size_t in_reach = 0;
    for (size_t a = 0; a < PROBES; a++) {
        size_t at = a * count / PROBES;
        points_read(points, which ? which[at] : at, probes[a]);
        for (size_t b = 0; b < a; b++) {
            double distance = 0;
            for (size_t j = 0; j < features; j++)
                distance += term_of(distance_of(points), probes[a][j] - probes[b][j]);
            in_reach += distance < reach;
        }
    }
    return (double)in_reach < MOST_IN_REACH * PROBES * (PROBES - 1) / 2;
}

static void list_slots(struct region *region, const struct extent *extent, size_t features)
{
    size_t constant = features;
    for (size_t j = 0; j < features; j++)
        region->slots[extent->low[j] < extent->high[j] ? region->features++ : --constant] =
            (uint8_t)j;
}

static void set_box(enum precision precision, void *box, size_t feature, double low, double high)
{
    set_real(precision, box, 2 * feature, low);
    set_real(precision, box, 2 * feature + 1, high);
}

static size_t tile_bytes(const struct region *region)
{
    return (region->features + 1) * TILE_BYTES;
}

static size_t tile_box_bytes(const struct region *region, enum precision precision)
{
    return (region->features + 1) * 2 * real_size(precision);
}

/* A short tile is padded by repeating its last point. */
static void pack_tile(const struct boxes *boxes, const struct region *region, size_t tile)
{
    enum precision precision = boxes->points->precision;
    size_t width = tile_points(precision);
    void *lines = region->tiles + tile * tile_bytes(region);
    void *box = region->tile_boxes + tile * tile_box_bytes(region, precision);
    for (size_t t = 0; t < width; t++) {
        double values[MOST_BOXED_FEATURES];
        size_t target = region->first + smaller(tile * width + t, region->count - 1);
        points_read(boxes->points, boxes->targets[target], values);
        for (size_t j = 0; j < region->features; j++)
            set_real(precision, lines, j * width + t, values[region->slots[j]]);
    }
    memset((char *)lines + region->features * TILE_BYTES, 0, TILE_BYTES);
    boxes->loops->bound(lines, region->features + 1, box);
}

struct building {
    csvm_context *context;
    const struct boxes *boxes;
};

static void build_region(void *job, size_t number)
{
    const struct building *building = job;
    const struct boxes *boxes = building->boxes;
    enum precision precision = boxes->points->precision;
    size_t features = boxes->points->table.features;
    struct region *region = &boxes->regions[number];
    region->first = number * boxes->region_points;
    region->count = smaller(boxes->region_points, boxes->count - region->first);
    struct extent extent;
    find_extent(boxes->points, boxes->targets + region->first, region->count, 1, &extent);
    list_slots(region, &extent, features);

    size_t tiles = pieces_of(region->count, tile_points(precision));
    struct pool *pool = &region->storage;
    region->box =
        pool_take_zeroed(building->context, pool, 2 * (features + 1), real_size(precision));
    region->tiles = pool_take(building->context, pool, tiles, tile_bytes(region));
    region->tile_boxes =
        pool_take(building->context, pool, tiles, tile_box_bytes(region, precision));
    if (!region->box || !region->tiles || !region->tile_boxes)
        return;
    for (size_t j = 0; j < features; j++)
        set_box(precision, region->box, j, extent.low[j], extent.high[j]);
    for (size_t tile = 0; tile < tiles; tile++)
        pack_tile(boxes, region, tile);
}

/* Every source is tested against every region, and then against the tiles of a few. */
bool boxes_build(csvm_context *context, struct boxes *boxes, const struct simd *simd,
                 const struct points *points, const uint32_t *targets, size_t count)
{
    size_t width = tile_points(points->precision);
    size_t tiles = (size_t)sqrt((double)pieces_of(count, width)) / 2;
    *boxes = (struct boxes){simd->tile[points->precision], points, targets, count,
                            width * smaller(larger(tiles, FEWEST_REGION_TILES), MOST_REGION_TILES)};
    size_t regions = pieces_of(count, boxes->region_points);
    boxes->regions = allocate(context, regions + 1, sizeof *boxes->regions);
    if (!boxes->regions)
        return false;
    boxes->region_count = regions;
    return parallel_for(context, regions, (double)(count * (20 + points->table.features)),
                        build_region, &(struct building){context, boxes});
}

void boxes_free(struct boxes *boxes)
{
    for (size_t i = 0; i < boxes->region_count; i++)
        pool_free(&boxes->regions[i].storage);
    free(boxes->regions);
    *boxes = (struct boxes){0};
}

static char *source_tile(const struct sources *sources, const struct points *points, size_t tile)
{
    return sources->tiles + tile * (points->table.features + 2) * TILE_BYTES;
}

bool sources_open(csvm_context *context, struct pool *pool, const struct boxes *boxes, size_t count,
                  struct sources *sources)
{
    const struct points *points = boxes->points;
    size_t tiles = pieces_of(count, tile_points(points->precision));
    *sources = (struct sources){
        .tiles = pool_take_zeroed(context, pool, tiles * (points->table.features + 2), TILE_BYTES)};
    return sources->tiles != NULL;
}

void sources_add(struct sources *sources, const struct points *points, uint32_t point, double reach)
{
    size_t width = tile_points(points->precision);
    size_t features = points->table.features;
    double values[MOST_BOXED_FEATURES + 2];
    points_read(points, point, values);
    values[features] = difference_for(distance_of(points), points->table.unseen[point]);
    values[features + 1] = reach;
    void *lines = source_tile(sources, points, sources->count / width);
    for (size_t j = 0; j < features + 2; j++)
        set_real(points->precision, lines, j * width + sources->count % width, values[j]);
    sources->has_unseen |= values[features] > 0;
    sources->count++;
}

/* A visit to one region, with up to a tile's worth of the sources that reach it. */
struct visit {
    const struct boxes *boxes;
    const struct region *region;
    struct kernel_formula formula;
    meeting_visitor *visitor;
    void *user;
    size_t count, values;
    uint32_t positions[MOST_TILE_POINTS];
    struct point_table table; /* the sources, in the region's features */
    char *lines;              /* the same as a tile, and then a line of their reaches */
    char *zeros;
    void *rows[MOST_TILE_POINTS];
    struct pool storage;
};

static bool open_visit(csvm_context *context, struct visit *visit, const struct sources *sources)
{
    const struct points *points = visit->boxes->points;
    size_t width = tile_points(points->precision);
    size_t features = visit->region->features;
    features += features < points->table.features || sources->has_unseen;
    char *room = pool_take(context, &visit->storage, 2 * features + 3 + width, TILE_BYTES);
    if (!room)
        return false;
    memset(room, 0, (features + 3) * TILE_BYTES);
    visit->zeros = room; /* two lines: enough for a double for each source */
    visit->lines = room + (size_t)2 * TILE_BYTES;
    visit->table = (struct point_table){.features = features,
                                        .values = visit->lines + (features + 1) * TILE_BYTES,
                                        .norms = (void *)visit->zeros,
                                        .measure = distance_of(points)};
    for (size_t s = 0; s < width; s++)
        visit->rows[s] = room + (2 * features + 3 + s) * TILE_BYTES;
    return true;
}

static void admit(struct visit *visit, const struct sources *sources, size_t position)
{
    const struct points *points = visit->boxes->points;
    const struct region *region = visit->region;
    enum precision precision = points->precision;
    size_t width = tile_points(precision);
    size_t features = points->table.features;
    const void *from =
        source_tile(sources, points, position / width) + position % width * real_size(precision);
    double rest = term_of(visit->table.measure, real_at(precision, from, features * width));
    for (size_t j = region->features; j < features; j++) {
        size_t slot = region->slots[j];
        rest += term_of(visit->table.measure, real_at(precision, from, slot * width) -
                                                  real_at(precision, region->box, 2 * slot));
    }
    for (size_t j = 0; j < visit->table.features; j++) {
        double value = j < region->features ? real_at(precision, from, region->slots[j] * width)
                                            : difference_for(visit->table.measure, rest);
        set_real(precision, visit->table.values, visit->count * visit->table.features + j, value);
        set_real(precision, visit->lines, j * width + visit->count, value);
    }
    set_real(precision, visit->lines, visit->table.features * width + visit->count,
             real_at(precision, from, (features + 1) * width));
    visit->positions[visit->count++] = (uint32_t)position;
}

static void meet_tile(struct visit *visit, size_t number)
{
    const struct region *region = visit->region;
    const struct tile_loops *loops = visit->boxes->loops;
    enum precision precision = visit->boxes->points->precision;
    uint64_t near =
        loops->reach_box(visit->table.measure, visit->lines, visit->table.features,
                         region->tile_boxes + number * tile_box_bytes(region, precision));
    near &= UINT64_MAX >> (64 - visit->count);
    if (!near)
        return;
    uint32_t which[MOST_TILE_POINTS];
    uint32_t positions[MOST_TILE_POINTS];
    struct point_list list = {&visit->table, which};
    for (; near; near &= near - 1, list.count++) {
        which[list.count] = (uint32_t)__builtin_ctzll(near);
        positions[list.count] = visit->positions[which[list.count]];
    }
    struct tile tile = {region->tiles + number * tile_bytes(region), visit->zeros, visit->zeros};
    loops->dots(&tile, list, visit->rows);
    loops->apply(&visit->formula, &tile, list, visit->rows, visit->rows);
    size_t first = number * tile_points(precision);
    struct meeting meeting = {region->first + first,
                              smaller(tile_points(precision), region->count - first), positions,
                              list.count, visit->rows};
    visit->values += meeting.targets * meeting.count;
    visit->visitor(visit->user, &meeting);
}

static void meet_tiles(struct visit *visit)
{
    size_t tiles = pieces_of(visit->region->count, tile_points(visit->boxes->points->precision));
    for (size_t tile = 0; visit->count > 0 && tile < tiles; tile++)
        meet_tile(visit, tile);
    visit->count = 0;
}

size_t boxes_visit(csvm_context *context, const struct boxes *boxes, size_t region,
                   const struct kernel_formula *formula, const struct sources *sources,
                   meeting_visitor *visitor, void *user)
{
    const struct points *points = boxes->points;
    size_t width = tile_points(points->precision);
    struct visit visit = {boxes, &boxes->regions[region], *formula, visitor, user};
    visit.formula.kind = points->layout->kernel->form_on_distance;
    for (size_t first = 0; first < sources->count; first += width) {
        uint64_t near = boxes->loops->reach_box(distance_of(points),
                                                source_tile(sources, points, first / width),
                                                points->table.features + 1, visit.region->box);
        if (near && !visit.lines && !open_visit(context, &visit, sources))
            return 0;
        for (; near; near &= near - 1) {
            admit(&visit, sources, first + (size_t)__builtin_ctzll(near));
            if (visit.count == width)
                meet_tiles(&visit);
        }
    }
    meet_tiles(&visit);
    pool_free(&visit.storage);
    return visit.values;
}

static void ignore(void *user, const struct meeting *meeting)
{
    (void)user, (void)meeting;
}

/* A difference costs about half as much again as a multiply-add. */
double boxes_cost(csvm_context *context, const struct boxes *boxes,
                  const struct kernel_formula *formula, double least_value, size_t outputs)
{
    struct pool pool = {0};
    struct sources probes;
    double cost = 0;
    if (sources_open(context, &pool, boxes, PROBES, &probes)) {
        for (size_t i = 0; i < PROBES; i++)
            sources_add(&probes, boxes->points,
                        boxes->targets[(2 * i + 1) * boxes->count / PROBES / 2],
                        kernel_reach(formula, least_value));
        for (size_t i = 0; i < boxes->region_count; i++)
            cost += (double)boxes_visit(context, boxes, i, formula, &probes, ignore, NULL) *
                    (1.5 * (double)boxes->regions[i].features + FORMULA_COST +
                     OUTPUT_COST * (double)(outputs - 1));
    }
    pool_free(&pool);
    return context_ok(context)
               ? cost / (boxes->points->layout->cost * (double)(PROBES * boxes->count))
               : INFINITY;
}
