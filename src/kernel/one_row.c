#include "kernel/one_row.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/formula.h"
#include "kernel/precomputed.h"

enum { LINE = TILE_BYTES / sizeof(double), LINES_PER_ITEM = 32 };

/* Clearing this many features takes about as long as merging one pair of short rows. */
enum { FEATURES_PER_MERGE = 256 };

struct job {
    const struct simd *simd;
    const struct kernel_formula *formula;
    struct row row;
    double norm;
    double *spread; /* the row's value at each index below `length`, then a 0; NULL to merge */
    uint32_t length;
    const struct entry *const *others;
    size_t count;
    double *values;
};

struct row row_up_to_end(const struct entry *entries)
{
    size_t count = 0;
    while (entries[count].index != -1)
        count++;
    return (struct row){entries, count};
}

/* The tile loop takes |x|^2 + |y|^2 - 2 x.y, and |y|^2 is folded into the dot product here. */
static void fill_line(const struct job *job, size_t first)
{
    static const double NO_NORMS[LINE];
    double *line = job->values + first;
    size_t count = smaller(LINE, job->count - first);
    job->simd->linear[DOUBLE]->dot_entries(job->spread, job->length, job->others + first, count,
                                           traits_of_kernel(job->formula)->is_stationary, line);
    memset(line + count, 0, (LINE - count) * sizeof *line);
    double norm = job->norm;
    job->simd->tile[DOUBLE]->apply(
        job->formula, &(struct tile){.norms = (void *)NO_NORMS},
        (struct point_list){&(struct point_table){.norms = &norm}, &(uint32_t){0}, 1},
        &(void *){line}, &(void *){line});
}

static void fill_item(void *argument, size_t item)
{
    const struct job *job = argument;
    size_t first = item * LINES_PER_ITEM * LINE;
    size_t end = smaller(first + (size_t)LINES_PER_ITEM * LINE, job->count);
    for (size_t i = first; job->spread && i < end; i += LINE)
        fill_line(job, i);
    for (size_t i = first; !job->spread && i < end; i++)
        job->values[i] = kernel_value(job->formula, job->row, row_up_to_end(job->others[i]));
}

/* Leaves `spread` NULL if the row's indices are too large, or dot products would not do. */
static bool spread_row(csvm_context *context, struct pool *pool, struct job *job)
{
    struct row row = job->row;
    size_t length = 0;
    for (size_t i = 0; i < row.count; i++) {
        job->norm += row.entries[i].value * row.entries[i].value;
        length = larger(length, (size_t)(uint32_t)row.entries[i].index + 1);
    }
    if (length > FEATURES_PER_MERGE * job->count || length > INT32_MAX ||
        traits_of_kernel(job->formula)->measure != DOT_PRODUCT ||
        distance_may_cancel(job->formula, 4 * job->norm))
        return true;
    /* Some to spare, so that other rows' indices are seldom past the end. */
    job->length = (uint32_t)(length + length / 2);
    job->spread = pool_take_zeroed(context, pool, (size_t)job->length + 1, sizeof *job->spread);
    for (size_t i = 0; job->spread && i < row.count; i++)
        job->spread[row.entries[i].index] = row.entries[i].value;
    return job->spread != NULL;
}

static bool look_up(csvm_context *context, const struct job *job)
{
    for (size_t i = 0; i < job->count; i++) {
        struct view other = view_of_rows(&(struct row){job->others[i], 1}, 1);
        if (!has_serial(&other, 0) || serial_of(&other, 0) >= job->row.count)
            return fail(context, CSVM_BAD_INPUT, "kernel row too short");
        job->values[i] = job->row.entries[serial_of(&other, 0)].value;
    }
    return true;
}

double *kernel_of_one_row(csvm_context *context, struct pool *pool,
                          const struct kernel_formula *formula, struct row row,
                          const struct entry *const *others, size_t count)
{
    const struct simd *simd = simd_chosen(context);
    struct job job = {.formula = formula, .row = row, .others = others, .count = count};
    job.values = pool_take(context, pool, count + LINE, sizeof *job.values);
    if (!simd || !job.values)
        return NULL;
    job.simd = simd;
    size_t items = pieces_of(count, (size_t)LINES_PER_ITEM * LINE);
    double nanoseconds = items > 1 ? (double)count * (double)(row.count + 4) / 2 : 0;
    bool ok = traits_of_kernel(formula)->is_precomputed
                  ? look_up(context, &job)
                  : spread_row(context, pool, &job) &&
                        parallel_for(context, items, nanoseconds, fill_item, &job);
    return ok ? job.values : NULL;
}
