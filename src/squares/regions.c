#include "squares/regions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/parallel.h"
#include "base/trigonometry.h"
#include "data/feature_map.h"

enum { ROWS_PER_OWN_ROW = 2, SAMPLE_ROWS = 2048, POWER_STEPS = 12, SPARE_REGIONS = 3 };

static const double LARGEST_VALUE = 1e15; /* so that squared distances fit in a float */

struct cutting {
    csvm_context *context;
    struct regions *regions;
    double widths[MOST_CUT_FEATURES];
    float *values; /* [row][feature], with the widths */
};

/* A row, and its squared distance from a node's part of the space: 0 for the node's own rows. */
struct neighbour {
    uint32_t row;
    float distance;
};

struct node {
    const struct cutting *cutting;
    size_t first, end; /* its regions */
    struct neighbour *rows;
    size_t count;
};

static double width_of(const struct view *rows, int index)
{
    return (size_t)index - 1 < rows->width_count ? rows->widths[index - 1] : 1;
}

static int widest_first(const void *a, const void *b)
{
    const struct feature *first = a;
    const struct feature *second = b;
    int order = compare_doubles(&second->sum, &first->sum);
    return order != 0 ? order : (first->index > second->index) - (first->index < second->index);
}

static int by_value(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/* Those with the greatest sums of squares, over a sample. */
static bool choose_features(csvm_context *context, const struct view *rows,
                            struct partition *partition)
{
    struct feature_map map;
    struct cursor cursor = {context};
    feature_map_open(context, &map);
    for (size_t i = 0; i < rows->count && context_ok(context); i += 1 + rows->count / SAMPLE_ROWS) {
        struct row row = view_row(rows, i, &cursor);
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++)
            feature_map_observe(context, &map, entry->index, entry->value * entry->value);
    }
    if (context_ok(context)) {
        qsort(map.features, map.count, sizeof *map.features, widest_first);
        partition->feature_count = smaller(map.count, MOST_CUT_FEATURES);
        for (size_t j = 0; j < partition->feature_count; j++)
            partition->features[j] = map.features[j].index;
        qsort(partition->features, partition->feature_count, sizeof(int), by_value);
    }
    cursor_close(&cursor);
    feature_map_free(&map);
    return context_ok(context);
}

static void read_values(struct cutting *cutting, const struct view *rows)
{
    const struct partition *partition = &cutting->regions->partition;
    struct cursor cursor = {cutting->context};
    for (size_t j = 0; j < partition->feature_count; j++)
        cutting->widths[j] = width_of(rows, partition->features[j]);
    for (size_t i = 0; i < rows->count; i++) {
        double values[MOST_CUT_FEATURES];
        partition_values(partition, view_row(rows, i, &cursor), values);
        for (size_t j = 0; j < partition->feature_count; j++)
            cutting->values[i * partition->feature_count + j] =
                (float)fmax(fmin(values[j], LARGEST_VALUE), -LARGEST_VALUE);
    }
    cursor_close(&cursor);
}

static double side_of(const struct cutting *cutting, const double *plane, uint32_t row)
{
    size_t count = cutting->regions->partition.feature_count;
    double sum = -plane[count];
    for (size_t j = 0; j < count; j++)
        sum += plane[j] * cutting->values[row * count + j];
    return sum;
}

static size_t sample_own_rows(const struct node *node, uint32_t *sample)
{
    size_t own = 0;
    size_t count = 0;
    for (size_t i = 0; i < node->count; i++)
        own += node->rows[i].distance == 0;
    for (size_t i = 0, seen = 0; i < node->count; i++)
        if (node->rows[i].distance == 0 && seen++ * SAMPLE_ROWS >= count * own &&
            count < SAMPLE_ROWS)
            sample[count++] = node->rows[i].row;
    return count;
}

/* One step of the power method on the sample's covariance. */
static void turn_towards_axis(const struct cutting *cutting, const uint32_t *sample, size_t count,
                              double *plane)
{
    size_t features = cutting->regions->partition.feature_count;
    double sums[MOST_CUT_FEATURES] = {0};
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += side_of(cutting, plane, sample[i]) / (double)count;
    for (size_t i = 0; i < count; i++) {
        double side = side_of(cutting, plane, sample[i]) - mean;
        for (size_t j = 0; j < features; j++)
            sums[j] += side * cutting->values[sample[i] * features + j];
    }
    for (size_t j = 0; j < features; j++)
        squares += sums[j] * sums[j];
    for (size_t j = 0; squares > 0 && isfinite(squares) && j < features; j++)
        plane[j] = sums[j] / sqrt(squares);
}

/* Across the principal axis, so that each side has rows in proportion to its regions. */
static void place_plane(const struct node *node, double *plane)
{
    const struct cutting *cutting = node->cutting;
    size_t features = cutting->regions->partition.feature_count;
    uint32_t sample[SAMPLE_ROWS];
    double sides[SAMPLE_ROWS] = {0};
    size_t count = sample_own_rows(node, sample);
    for (size_t j = 0; j < features; j++)
        plane[j] = cos_sin((double)(j * j)).cos; /* any start that is square to no axis */
    plane[features] = 0;
    for (size_t step = 0; step < POWER_STEPS; step++)
        turn_towards_axis(cutting, sample, count, plane);
    for (size_t i = 0; i < count; i++)
        sides[i] = side_of(cutting, plane, sample[i]);
    qsort(sides, count, sizeof *sides, compare_doubles);
    plane[features] = sides[count * (partition_middle(node->first, node->end) - node->first) /
                            (node->end - node->first)];
}

/* Ties go by a hash of the row, so that they favour no part of the data. */
static int nearest_first(const void *a, const void *b)
{
    const struct neighbour *first = a;
    const struct neighbour *second = b;
    if (first->distance != second->distance)
        return first->distance < second->distance ? -1 : 1;
    uint32_t hashes[2] = {first->row * 2654435761U, second->row * 2654435761U};
    return (hashes[0] > hashes[1]) - (hashes[0] < hashes[1]);
}

/* Drops far rows, as judged by a sample, as long as twice what a region needs are left. */
static void thin(struct node *node)
{
    size_t size = node->cutting->regions->size;
    size_t wanted = (node->end - node->first + SPARE_REGIONS) * size;
    if (node->count <= wanted)
        return;
    double distances[SAMPLE_ROWS];
    for (size_t i = 0; i < SAMPLE_ROWS; i++)
        distances[i] = node->rows[i * node->count / SAMPLE_ROWS].distance;
    qsort(distances, SAMPLE_ROWS, sizeof *distances, compare_doubles);
    double limit = distances[wanted * SAMPLE_ROWS / node->count];
    size_t near = 0;
    for (size_t i = 0; i < node->count; i++)
        near += node->rows[i].distance <= limit;
    if (near < 2 * size)
        return;
    near = 0;
    for (size_t i = 0; i < node->count; i++)
        if (node->rows[i].distance <= limit)
            node->rows[near++] = node->rows[i];
    node->count = near;
}

static void keep_region(const struct node *node)
{
    const struct regions *regions = node->cutting->regions;
    uint32_t *rows = regions->rows + node->first * regions->size;
    qsort(node->rows, node->count, sizeof *node->rows, nearest_first);
    for (size_t i = 0; i < regions->size; i++)
        rows[i] = node->rows[i].row;
    qsort(rows, regions->size, sizeof *rows, by_value);
}

static void cut_node(void *nodes, size_t which)
{
    struct node *node = (struct node *)nodes + which;
    const struct cutting *cutting = node->cutting;
    thin(node);
    if (node->end - node->first == 1) {
        keep_region(node);
        return;
    }
    size_t middle = partition_middle(node->first, node->end);
    struct node halves[2] = {{cutting, node->first, middle, node->rows, node->count},
                             {cutting, middle, node->end,
                              allocate(cutting->context, node->count, sizeof *node->rows),
                              node->count}};
    double *plane = partition_plane(&cutting->regions->partition, node->first, node->end);
    place_plane(node, plane);
    for (size_t i = 0; halves[1].rows && i < node->count; i++) {
        double side = side_of(cutting, plane, node->rows[i].row);
        halves[1].rows[i] = node->rows[i];
        halves[side <= 0].rows[i].distance += isfinite(side) ? (float)(side * side) : 0;
    }
    for (size_t j = 0; j < cutting->regions->partition.feature_count; j++)
        plane[j] *= cutting->widths[j];
    parallel_for(cutting->context, 2, 1e3 * (double)node->count, cut_node, halves);
    free(halves[1].rows);
}

static bool cut_space(csvm_context *context, struct pool *pool, const struct view *rows,
                      struct regions *regions)
{
    struct partition *partition = &regions->partition;
    struct pool scratch = {0};
    struct cutting cutting = {
        context, regions,
        .values =
            pool_take(context, &scratch, rows->count * partition->feature_count, sizeof(float))};
    struct node root = {&cutting, 0, partition->regions,
                        pool_take(context, &scratch, rows->count, sizeof *root.rows), rows->count};
    partition->planes = pool_take(
        context, pool, (partition->regions - 1) * (partition->feature_count + 1), sizeof(double));
    if (context_ok(context)) {
        read_values(&cutting, rows);
        for (uint32_t i = 0; i < rows->count; i++)
            root.rows[i] = (struct neighbour){i, 0};
        cut_node(&root, 0);
    }
    pool_free(&scratch);
    return context_ok(context);
}

bool regions_cut(csvm_context *context, struct pool *pool, struct view rows, size_t size,
                 struct regions *regions)
{
    size_t count = rows.count <= size ? 1 : pieces_of(ROWS_PER_OWN_ROW * rows.count, size);
    *regions = (struct regions){{.regions = count}, smaller(size, rows.count)};
    if (!(regions->rows = pool_take(context, pool, count * regions->size, sizeof *regions->rows)))
        return false;
    for (uint32_t i = 0; count == 1 && i < rows.count; i++)
        regions->rows[i] = i;
    return count == 1 || (choose_features(context, &rows, &regions->partition) &&
                          cut_space(context, pool, &rows, regions));
}
