/* A record for each feature that occurs, found by its index. Memory follows the number of features,
 * not the size of their indices. */
#ifndef DATA_FEATURE_MAP_H
#define DATA_FEATURE_MAP_H

#include <stdint.h>

#include "base/memory.h"

struct feature {
    int index;
    size_t count; /* of values seen */
    double sum, least, greatest;
};

struct feature_cell {
    uint32_t key;  /* the feature's index + 1, or 0 for an empty cell */
    uint32_t slot; /* its position in `features` */
};

struct feature_map {
    size_t count;
    struct feature *features;   /* room for half the cells */
    struct feature_cell *cells; /* an open hash table */
    unsigned hash_bits;
};

/* Free the map even if this fails. */
bool feature_map_open(csvm_context *context, struct feature_map *map);
void feature_map_free(struct feature_map *map);

/* Puts the features in order of index. */
void feature_map_sort(struct feature_map *map);

/* For an index that the map lacks. NULL on failure. */
struct feature *feature_map_add(csvm_context *context, struct feature_map *map, int index);

/* The cell that holds `index`, or the empty one where it would go. */
static inline struct feature_cell *feature_map_cell(const struct feature_map *map, int index)
{
    uint32_t key = (uint32_t)index + 1;
    size_t mask = ((size_t)1 << map->hash_bits) - 1;
    size_t at = (key * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - map->hash_bits);
    while (map->cells[at].key != key && map->cells[at].key != 0)
        at = (at + 1) & mask;
    return &map->cells[at];
}

/* Counts one value in its feature's record. */
static inline bool feature_map_observe(csvm_context *context, struct feature_map *map, int index,
                                       double value)
{
    const struct feature_cell *cell = feature_map_cell(map, index);
    struct feature *feature =
        cell->key ? &map->features[cell->slot] : feature_map_add(context, map, index);
    if (!feature)
        return false;
    feature->count++;
    feature->sum += value;
    feature->least = value < feature->least ? value : feature->least;
    feature->greatest = value > feature->greatest ? value : feature->greatest;
    return true;
}

/* The record with the zeros of the rows that lack the feature counted in its range. */
struct feature feature_over_rows(struct feature feature, size_t rows);

#endif
