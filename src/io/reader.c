#include "io/reader.h"

#include <stdint.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "io/row_syntax.h"

enum { LARGE_BATCH_ROWS = 1024 };
enum { MOST_LINES = 1 << 14, ITEMS = 32, BATCH_ENTRIES = 1 << 20 };
enum { FIRST_SLAB_ENTRIES = 1 << 16, LARGEST_SLAB_ENTRIES = 1 << 20 };

struct pending {
    struct line line;
    size_t first_entry;
};

struct reading {
    csvm_context *context;
    struct source *source;
    csvm_data *data;
    size_t most_rows;
    bool as_batch;
    struct pending *pending; /* the lines that are being parsed */
    size_t count;
    struct entry *entries; /* for them, then `room` more */
    size_t room, entries_used;
    size_t first_faults[ITEMS];
};

static struct parsed_row parse_pending(const struct reading *reading, size_t i)
{
    csvm_data *data = reading->data;
    size_t at = data->count + i;
    struct parsed_row row = {.numbers = data->labels + at * data->labels_per_row,
                             .number_count = data->labels_per_row,
                             .entries = reading->entries + reading->pending[i].first_entry};
    parse_row(reading->pending[i].line, &row);
    data->rows[at] = (struct row){row.entries, row.count};
    data->lines[at] = reading->pending[i].line.number;
    return row;
}

static void parse_item(void *job, size_t item)
{
    struct reading *reading = job;
    size_t end = (item + 1) * reading->count / ITEMS;
    size_t i = item * reading->count / ITEMS;
    while (i < end && !parse_pending(reading, i).fault)
        i++;
    reading->first_faults[item] = i < end ? i : SIZE_MAX;
}

/* Entries come from slabs that grow, so that a large file lies in huge pages. Those of large
 * batches are all of one size, so that each takes the last one's place and the heap does not
 * fragment. */
static bool find_room(csvm_context *context, struct reading *reading, size_t entries)
{
    if (reading->entries && entries <= reading->room)
        return true;
    size_t slab = LARGEST_SLAB_ENTRIES;
    if (!reading->as_batch || reading->most_rows < LARGE_BATCH_ROWS)
        slab = smaller(larger(4 * reading->entries_used, FIRST_SLAB_ENTRIES), slab);
    reading->room = larger(entries, slab);
    reading->entries =
        pool_take(context, &reading->data->storage, reading->room, sizeof *reading->entries);
    return reading->entries != NULL;
}

static bool parse_buffer(struct reading *reading)
{
    csvm_context *context = reading->context;
    struct source *source = reading->source;
    csvm_data *data = reading->data;
    size_t start = source->next;
    size_t entries = 0;
    struct line line;
    reading->count = 0;
    while (reading->count < smaller(reading->most_rows - data->count, MOST_LINES) &&
           source_take(source, &line)) {
        if (line_has_row(line)) {
            reading->pending[reading->count++] = (struct pending){line, entries};
            entries += most_pairs(line);
        }
    }
    if (!data_reserve(context, data, reading->count) || !find_room(context, reading, entries) ||
        !parallel_for(context, ITEMS, (double)(source->next - start) / 8, parse_item, reading))
        return false;
    for (size_t item = 0; item < ITEMS; item++) {
        size_t i = reading->first_faults[item];
        if (i != SIZE_MAX) {
            struct parsed_row row = parse_pending(reading, i);
            return fail_at_parsed_row(context, source->name, reading->pending[i].line, &row);
        }
    }
    data->count += reading->count;
    reading->entries += entries;
    reading->room -= entries;
    reading->entries_used += entries;
    return true;
}

static bool has_enough(const struct reading *reading)
{
    size_t rows = reading->data->count;
    return rows == reading->most_rows ||
           (reading->as_batch && rows > 0 &&
            (reading->entries_used >= BATCH_ENTRIES || !source_is_ready(reading->source)));
}

static void parse_buffers(void *job, size_t item)
{
    (void)item;
    struct reading *reading = job;
    while (!has_enough(reading) && source_fill(reading->context, reading->source) &&
           parse_buffer(reading))
        continue;
}

static bool read_some(csvm_context *context, struct source *source, size_t most_rows, bool as_batch,
                      csvm_data *data)
{
    struct reading reading = {
        context,   source,   data,
        most_rows, as_batch, .pending = resize(context, NULL, MOST_LINES, sizeof(struct pending))};
    if (reading.pending && !has_enough(&reading) && source_fill(context, source))
        parallel_for(context, 1, source->ended ? 0 : 2 * (double)source->filled, parse_buffers,
                     &reading);
    free(reading.pending);
    return context_ok(context);
}

bool read_rows(csvm_context *context, struct source *source, size_t most_rows, csvm_data *data)
{
    return read_some(context, source, most_rows, false, data);
}

bool read_batch(csvm_context *context, struct source *source, size_t most_rows, csvm_data *data)
{
    return read_some(context, source, most_rows, true, data);
}

csvm_data *read_data_file(csvm_context *context, const char *path)
{
    struct source source;
    csvm_data *data = NULL;
    if (source_open(context, &source, path, "input") &&
        (data = data_new(context, source.name, 1)) && read_rows(context, &source, SIZE_MAX, data) &&
        data->count == 0)
        context_record(context, CSVM_BAD_INPUT, "%s: no rows", source.name);
    source_close(&source);
    if (context_ok(context))
        return data;
    data_free(data);
    return NULL;
}
