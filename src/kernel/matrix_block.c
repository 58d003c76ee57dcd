/* matrix_block, a tile of columns at a time: the part down to the diagonal is taken from the cache
 * or computed, and then mirrored. */
#include <string.h>

#include "base/parallel.h"
#include "kernel/matrix_state.h"

struct block_job {
    struct matrix *matrix;
    struct typed_matrix *typed;
    const uint32_t *points;
    size_t count;
    char *block;
    size_t stride;
};

/* Some rows of one tile of columns. */
struct patch {
    size_t first_row, rows;
    size_t first_column, columns;
    bool missing[MOST_LEASES];
};

static char *line_at(const struct block_job *job, size_t row, size_t column)
{
    return job->block + row * job->stride + column * real_size(job->typed->points.precision);
}

/* Copies the patch's columns from `start` on that lie in one segment. Returns where they end. */
static size_t copy_segment(const struct block_job *job, struct patch *patch, size_t start)
{
    enum precision precision = job->typed->points.precision;
    const uint32_t *columns = job->points + patch->first_column;
    size_t length = job->typed->segment_points;
    size_t segment = columns[start] / length;
    size_t end = start;
    while (end < patch->columns && columns[end] / length == segment)
        end++;

    struct lease lease;
    cache_acquire(&job->matrix->store->cache,
                  job->typed->directories + segment * job->matrix->store->count,
                  job->points + patch->first_row, patch->rows, READY_PAGES_ONLY, &lease);
    for (size_t i = 0; i < patch->rows; i++) {
        char *line = line_at(job, patch->first_row + i, patch->first_column);
        patch->missing[i] |= !lease.ready[i];
        for (size_t t = start; t < end && !patch->missing[i]; t++)
            set_real(precision, line, t,
                     real_at(precision, lease.pages[i], columns[t] - segment * length));
    }
    cache_release(&job->matrix->store->cache, &lease);
    return end;
}

/* Takes the measures that the cache has, and computes the rest. */
static void fill_through_cache(const struct block_job *job, struct workspace *workspace,
                               struct patch *patch, void *const *lines)
{
    const size_t rows = patch->rows;
    for (size_t i = 0; i < rows; i++) /* lanes past the last column must hold numbers */
        memset(lines[i], 0, TILE_BYTES);
    for (size_t start = 0; start < patch->columns;)
        start = copy_segment(job, patch, start);
    const uint32_t *sources = job->points + patch->first_row;
    uint32_t missing[MOST_LEASES];
    void *missing_lines[MOST_LEASES];
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        missing[count] = sources[i];
        missing_lines[count] = lines[i];
        count += patch->missing[i];
    }
    workspace_dots(workspace, &job->typed->points, missing, count, missing_lines);
    workspace_apply(workspace, &job->typed->points, sources, patch->rows, lines, lines);
}

static void fill_tile(void *argument, size_t item)
{
    const struct block_job *job = argument;
    struct worker *worker = matrix_worker(job->matrix, job->typed);
    if (!worker)
        return;
    struct workspace *workspace = &worker->workspace;
    size_t width = tile_points(job->typed->points.precision);
    size_t first = (pieces_of(job->count, width) - 1 - item) * width; /* the tallest first */
    size_t end = smaller(first + width, job->count);
    workspace_load(workspace, job->points + first, end - first);
    for (size_t row = 0; row < end; row += MOST_LEASES) {
        struct patch patch = {row, smaller(MOST_LEASES, end - row), first, end - first, {false}};
        void *lines[MOST_LEASES];
        for (size_t i = 0; i < patch.rows; i++)
            lines[i] = line_at(job, row + i, first);
        if (job->typed->directories)
            fill_through_cache(job, workspace, &patch, lines);
        else
            workspace_values(workspace, &job->typed->points, job->points + row, patch.rows, lines);
    }
    for (size_t row = 0; row < first; row += width)
        workspace->loops->mirror(line_at(job, row, first), line_at(job, first, row), job->stride);
}

bool matrix_block(struct matrix *matrix, enum precision precision, const uint32_t *points,
                  size_t count, void *block, size_t stride)
{
    if (matrix->locality)
        return block_near(matrix, precision, points, count, block, stride);
    struct block_job job = {matrix, &matrix->store->typed[precision], points, count, block, stride};
    return parallel_for(matrix->store->context, pieces_of(count, tile_points(precision)),
                        matrix_nanoseconds(matrix, (double)(count * count) / 2), fill_tile, &job);
}
