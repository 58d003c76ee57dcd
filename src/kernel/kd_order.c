#include "kernel/kd_order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAF_POINTS = 24, FEWEST_SAMPLED = 16, POINTS_PER_SAMPLED = 8, DEEPEST = 200 };

struct ordering {
    const struct points *points;
    uint32_t *which, *positions;
    uint32_t *spare_which, *spare_positions;
    struct extent extent;
};

struct cut {
    size_t slot;
    double at;
};

void find_extent(const struct points *points, const uint32_t *which, size_t count, size_t stride,
                 struct extent *restrict extent)
{
    points_read(points, which[0], extent->low);
    points_read(points, which[0], extent->high);
    for (size_t i = stride; i < count; i += stride) {
        double values[MOST_BOXED_FEATURES];
        points_read(points, which[i], values);
        for (size_t j = 0; j < points->table.features; j++) {
            extent->low[j] = values[j] < extent->low[j] ? values[j] : extent->low[j];
            extent->high[j] = values[j] > extent->high[j] ? values[j] : extent->high[j];
        }
    }
}

/* The middle of a sample's widest feature. Unlike the median, that keeps boxes near to cubes, and
 * parts the two values of an indicator. */
static struct cut choose_cut(struct ordering *ordering, size_t first, size_t count)
{
    const struct extent *extent = &ordering->extent;
    find_extent(ordering->points, ordering->which + first, count,
                smaller(pieces_of(count, FEWEST_SAMPLED), POINTS_PER_SAMPLED), &ordering->extent);
    size_t widest = 0;
    for (size_t j = 1; j < ordering->points->table.features; j++)
        if (extent->high[j] - extent->low[j] > extent->high[widest] - extent->low[widest])
            widest = j;
    return (struct cut){widest, (extent->low[widest] + extent->high[widest]) / 2};
}

static bool is_above(const struct ordering *ordering, size_t i, struct cut cut)
{
    return points_value(ordering->points, ordering->which[i], cut.slot) > cut.at;
}

/* The side of the previous point comes first, so that the order seldom jumps. Returns its size. */
static size_t partition(struct ordering *ordering, size_t first, size_t count, struct cut cut)
{
    bool above_first = first > 0 && is_above(ordering, first - 1, cut);
    size_t kept = first;
    size_t moved = 0;
    for (size_t i = first; i < first + count; i++) {
        bool stays = is_above(ordering, i, cut) == above_first;
        ordering->spare_which[moved] = ordering->which[kept] = ordering->which[i];
        ordering->spare_positions[moved] = ordering->positions[kept] = ordering->positions[i];
        kept += stays;
        moved += !stays;
    }
    memcpy(ordering->which + kept, ordering->spare_which, moved * sizeof(uint32_t));
    memcpy(ordering->positions + kept, ordering->spare_positions, moved * sizeof(uint32_t));
    return kept - first;
}

static void order_node(struct ordering *ordering, size_t first, size_t count, size_t depth)
{
    if (count <= LEAF_POINTS || depth == DEEPEST)
        return;
    size_t left = partition(ordering, first, count, choose_cut(ordering, first, count));
    if (left == 0 || left == count) /* the sample's points were all equal */
        left = count / 2;
    order_node(ordering, first, left, depth + 1);
    order_node(ordering, first + left, count - left, depth + 1);
}

bool kd_order(csvm_context *context, const struct points *points, uint32_t *which,
              uint32_t *positions, size_t count)
{
    uint32_t *spare = allocate(context, 2 * count, sizeof *spare);
    if (spare)
        order_node(&(struct ordering){points, which, positions, spare, spare + count}, 0, count, 0);
    free(spare);
    return context_ok(context);
}
