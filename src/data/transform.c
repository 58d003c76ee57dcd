#include "data/transform.h"

#include <float.h>
#include <math.h>
#include <string.h>

struct transform *transform_new(csvm_context *context, struct pool *pool, size_t count)
{
    struct transform *transform = pool_take(context, pool, 1, sizeof *transform);
    if (!transform)
        return NULL;
    *transform = (struct transform){count,
                                    pool_take(context, pool, count, sizeof(int)),
                                    pool_take(context, pool, count, sizeof(double)),
                                    pool_take_zeroed(context, pool, count, sizeof(double)),
                                    pool_take_zeroed(context, pool, count, sizeof(double)),
                                    pool_take(context, pool, count, sizeof(size_t))};
    return context_ok(context) ? transform : NULL;
}

struct transform *transform_copy(csvm_context *context, struct pool *pool,
                                 const struct transform *transform)
{
    struct transform *copy = transform_new(context, pool, transform->count);
    if (copy) {
        memcpy(copy->indices, transform->indices, copy->count * sizeof(int));
        memcpy(copy->centres, transform->centres, copy->count * sizeof(double));
        memcpy(copy->spreads, transform->spreads, copy->count * sizeof(double));
        memcpy(copy->means, transform->means, copy->count * sizeof(double));
        transform_settle(copy);
    }
    return copy;
}

/* The first slot, from `slot` on, whose index is not below this one. */
static size_t seek(const struct transform *transform, size_t slot, int index)
{
    if (slot == transform->count || transform->indices[slot] >= index)
        return slot;
    for (size_t end = transform->count; slot < end;) {
        size_t middle = (slot + end) / 2;
        if (transform->indices[middle] < index)
            slot = middle + 1;
        else
            end = middle;
    }
    return slot;
}

static struct entry *add_entry(struct entry *to, const struct transform *transform, size_t slot,
                               double value)
{
    value = isnan(value) ? transform->means[slot] : value;
    *to = (struct entry){transform->indices[slot],
                         (value - transform->centres[slot]) / transform->spreads[slot]};
    return to + (to->value != 0 && transform->spreads[slot] < DBL_MAX);
}

/* A feature that the row lacks is no longer 0 if it has a centre. */
static struct entry *add_absent(struct entry *to, const struct transform *transform, size_t slot,
                                size_t end)
{
    for (; slot < end && (slot = transform->next_centred[slot]) < end; slot++)
        to = add_entry(to, transform, slot, 0);
    return to;
}

struct row transform_row(const struct transform *transform, struct row row, struct entry *to)
{
    struct entry *start = to;
    size_t slot = 0;
    for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
        size_t found = seek(transform, slot, entry->index);
        to = add_absent(to, transform, slot, found);
        slot = found;
        if (slot < transform->count && transform->indices[slot] == entry->index)
            to = add_entry(to, transform, slot++, entry->value);
        else
            *to++ = *entry;
    }
    return (struct row){start, (size_t)(add_absent(to, transform, slot, transform->count) - start)};
}

void transform_settle(struct transform *transform)
{
    for (size_t slot = transform->count, next = slot; slot-- > 0;)
        transform->next_centred[slot] = next = transform->centres[slot] != 0 ? slot : next;
}
