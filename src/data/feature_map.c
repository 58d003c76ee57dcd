#include "data/feature_map.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_HASH_BITS = 8 };

static void enter(struct feature_map *map, size_t slot)
{
    int index = map->features[slot].index;
    *feature_map_cell(map, index) = (struct feature_cell){(uint32_t)index + 1, (uint32_t)slot};
}

static bool rebuild(csvm_context *context, struct feature_map *map, unsigned hash_bits)
{
    size_t size = (size_t)1 << hash_bits;
    struct feature *features = resize(context, map->features, size / 2, sizeof *features);
    if (!features)
        return false;
    map->features = features;
    struct feature_cell *cells = allocate(context, size, sizeof *cells);
    if (!cells)
        return false;
    free(map->cells);
    map->cells = cells;
    map->hash_bits = hash_bits;
    for (size_t slot = 0; slot < map->count; slot++)
        enter(map, slot);
    return true;
}

bool feature_map_open(csvm_context *context, struct feature_map *map)
{
    *map = (struct feature_map){0};
    return rebuild(context, map, FIRST_HASH_BITS);
}

void feature_map_free(struct feature_map *map)
{
    free(map->features);
    free(map->cells);
}

struct feature *feature_map_add(csvm_context *context, struct feature_map *map, int index)
{
    if (map->count == (size_t)1 << (map->hash_bits - 1) &&
        !rebuild(context, map, map->hash_bits + 1))
        return NULL;
    map->features[map->count] = (struct feature){index, .least = INFINITY, .greatest = -INFINITY};
    enter(map, map->count);
    return &map->features[map->count++];
}

static int by_index(const void *a, const void *b)
{
    int first = ((const struct feature *)a)->index;
    int second = ((const struct feature *)b)->index;
    return (first > second) - (first < second);
}

void feature_map_sort(struct feature_map *map)
{
    qsort(map->features, map->count, sizeof *map->features, by_index);
    for (size_t slot = 0; slot < map->count; slot++)
        enter(map, slot);
}

struct feature feature_over_rows(struct feature feature, size_t rows)
{
    if (feature.count < rows) {
        feature.least = feature.least < 0 ? feature.least : 0;
        feature.greatest = feature.greatest > 0 ? feature.greatest : 0;
    }
    return feature;
}
