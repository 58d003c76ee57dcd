#include "tune/copies.h"

#include <stdlib.h>

#include "base/number.h"

/* With few distinct rows, or with repeated features whose labels differ, the features are discrete
 * and new rows will repeat them too. And a few copies do no harm. */
enum { MOST_ROWS_PER_ORIGINAL = 8, COPIES_PER_CONFLICT = 10, MOST_ROWS_PER_COPY = 20 };

struct hashed_row {
    uint64_t hash;
    uint32_t row;
};

static int by_hash(const void *a, const void *b)
{
    const struct hashed_row *first = a;
    const struct hashed_row *second = b;
    if (first->hash != second->hash)
        return first->hash < second->hash ? -1 : 1;
    return (first->row > second->row) - (first->row < second->row);
}

static size_t hash_rows(csvm_context *context, const csvm_data *data, struct hashed_row *hashed)
{
    struct view view = data_view(data);
    struct cursor cursor = {context};
    size_t count = 0;
    for (uint32_t at = 0; at < data->count; at++) {
        struct row row = view_row(&view, at, &cursor);
        hashed[count] = (struct hashed_row){HASH_START, at};
        for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
            hash_number(&hashed[count].hash, entry->index);
            hash_number(&hashed[count].hash, entry->value);
        }
        count += data_weight(data, at) > 0;
    }
    cursor_close(&cursor);
    qsort(hashed, count, sizeof *hashed, by_hash);
    return count;
}

/* Returns whether the copies are to be merged. */
static bool find_originals(const csvm_data *data, const struct hashed_row *hashed, size_t count,
                           uint32_t *originals)
{
    size_t copies = 0;
    size_t conflicts = 0;
    for (uint32_t row = 0; row < data->count; row++)
        originals[row] = row;
    for (const struct hashed_row *at = hashed, *first = hashed; at < hashed + count; at++) {
        first = at->hash == first->hash ? first : at;
        bool agrees = data->labels[at->row] == data->labels[first->row];
        copies += at != first && agrees;
        conflicts += !agrees;
        originals[at->row] = agrees ? first->row : at->row;
    }
    return copies * MOST_ROWS_PER_COPY > count && copies > conflicts * COPIES_PER_CONFLICT &&
           (count - copies) * MOST_ROWS_PER_ORIGINAL >= count;
}

bool merge_copies(csvm_context *context, struct pool *pool, const csvm_data *data, csvm_data *to,
                  const uint32_t **originals)
{
    *to = *data;
    *originals = NULL;
    if (data->times || data->groups || data->split_count > 0) /* which say how to cut the folds */
        return true;
    struct hashed_row *hashed = allocate(context, data->count, sizeof *hashed);
    uint32_t *found = pool_take(context, pool, data->count, sizeof *found);
    if (hashed && found && find_originals(data, hashed, hash_rows(context, data, hashed), found)) {
        *originals = found;
        to->weights = pool_take_zeroed(context, pool, data->count, sizeof *to->weights);
        for (size_t row = 0; to->weights && row < data->count; row++)
            to->weights[found[row]] += data_weight(data, row);
    }
    free(hashed);
    return context_ok(context);
}
