/* table_scan: rows are gathered a chunk at a time, split and parsed in parallel, and then checked
 * in order, which is when their words join the frame's. */
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "frame/cell.h"
#include "table/table.h"

enum { CHUNK_BYTES = 1 << 19, CHUNK_ROWS = 1 << 14, ITEMS = 16, BATCH_CELLS = 1 << 19 };
/* Past this many, a column's words are only looked up for as long as half of them repeat. */
enum { FIRST_INDEXED_WORDS = 1 << 12 };

struct shape {
    size_t cells, filled; /* all of them, and those up to the last that is not empty */
};

/* A cell that is no plain number, until it is given its word. Its text follows it. */
struct pending {
    size_t position, record, length;
};

struct chunk {
    struct table *table;
    size_t most_rows;
    bool as_batch;
    size_t read_columns;
    struct text text;
    size_t count;
    struct record *records; /* with one more, for where the last ends */
    struct shape *shapes;
    struct text pending[ITEMS];
};

/* One thread's run of the chunk's records. */
struct item {
    const struct chunk *chunk;
    const struct table *table;
    size_t at, end;
    struct shape shape;
    struct text pending;
};

static size_t item_start(const struct chunk *chunk, size_t item)
{
    return item * chunk->count / ITEMS;
}

static double read_number(const struct table *table, size_t position, char *text, size_t length,
                          size_t line)
{
    if (table->decimal_mark)
        return read_grouped_number(text, length, table->decimal_mark);
    return *table->separator == ','
               ? cell_number(text, length)
               : read_marked_number(text, length, &table->fields[position].marks, line);
}

static void put_off(struct item *item, size_t position, const char *text, size_t length)
{
    struct pending pending = {position, item->at, length};
    char *to = text_reserve(&item->pending, sizeof pending + length + 1);
    if (to) {
        memcpy(to, &pending, sizeof pending);
        memcpy(to + sizeof pending, text, length + 1);
        text_end_at(&item->pending, to + sizeof pending + length + 1);
    }
}

static void take_cell(void *text, size_t length, void *user)
{
    struct item *item = user;
    const struct table *table = item->table;
    size_t position = item->shape.cells++;
    item->shape.filled = length > 0 ? position + 1 : item->shape.filled;
    if (position >= table->width || !table->fields[position].cells || item->at == item->end)
        return;
    unsigned char needs = table->needs[position];
    double number =
        (needs & (NEEDS_CELLS | NEEDS_TEXT)) == NEEDS_CELLS
            ? read_number(table, position, text, length, item->chunk->records[item->at].line)
            : NAN;
    table->fields[position].cells[table->frame.rows + item->at] = number;
    if (isnan(number) && length > 0 &&
        (needs & NEEDS_CELLS || (length > 4 && ((char *)text)[4] == '-')))
        put_off(item, position, text, length);
}

/* A row that stops before some unnamed columns has gaps there. */
static void end_row(int last_byte, void *user)
{
    (void)last_byte;
    struct item *item = user;
    const struct table *table = item->table;
    for (size_t position = item->shape.cells; item->at < item->end && position < table->width;
         position++)
        if (table->fields[position].cells)
            table->fields[position].cells[table->frame.rows + item->at] = NAN;
    if (item->at < item->end)
        item->chunk->shapes[item->at++] = item->shape;
    item->shape = (struct shape){0};
}

static void split_item(void *job, size_t number)
{
    struct chunk *chunk = job;
    const struct table *table = chunk->table;
    struct item item = {chunk, table, item_start(chunk, number), item_start(chunk, number + 1),
                        .pending = chunk->pending[number]};
    size_t start = chunk->records[item.at].start;
    text_clear(&item.pending);
    if (item.at < item.end)
        check_split(table->context,
                    table->split(chunk->text.bytes + start, chunk->records[item.end].start - start,
                                 *table->separator, take_cell, end_row, &item));
    chunk->pending[number] = item.pending;
    if (text_check(table->context, &item.pending) && item.at < item.end)
        fail_at_line(table->context, table->source->name, chunk->records[item.at].line,
                     "the row cannot be split into cells");
}

/* Separators may trail, on the header or on every row alike. */
static bool check_shape(struct table *table, struct shape shape, size_t line)
{
    const struct frame_column *columns = table->frame.columns;
    if (table->first_width == 0)
        table->first_width = shape.cells;
    if (shape.cells >= table->named && shape.filled <= table->width &&
        (shape.cells == table->width || shape.cells == table->first_width))
        return true;
    if (shape.cells < table->named)
        return fail_at_line(
            table->context, table->source->name, line,
            "the row ends before column %zu, '%.60s': it has %zu cell(s), and the header %zu",
            shape.cells + 1, columns[shape.cells].name, shape.cells, table->width);
    return fail_at_line(
        table->context, table->source->name, line,
        "the row goes on after column %zu, '%.60s': it has %zu cells, and the header %zu",
        table->named, columns[table->named - 1].name, shape.cells, table->width);
}

static bool keep_word(const struct chunk *chunk, struct pending pending, const char *text)
{
    struct table *table = chunk->table;
    struct field *field = &table->fields[pending.position];
    struct frame_column *column = &table->frame.columns[pending.position];
    size_t number = column->word_count;
    if (number < FIRST_INDEXED_WORDS + field->repeats)
        number = dictionary_add(table->context, &field->words, text, (uint32_t)number);
    field->repeats += number < column->word_count;
    field->cells[table->frame.rows + pending.record] = word_cell(number);
    if (number != column->word_count)
        return number != NO_WORD;
    struct word *word = frame_add_word(table->context, &table->frame, column, text);
    if (word && (table->decimal_mark || *table->separator != ','))
        word->number = read_number(table, pending.position, (char *)word->text, strlen(word->text),
                                   chunk->records[pending.record].line);
    return word != NULL;
}

static bool keep_rows(const struct chunk *chunk)
{
    struct table *table = chunk->table;
    for (size_t at = 0; at < chunk->count; at++) {
        table->frame.lines[table->frame.rows + at] = chunk->records[at].line;
        if (!chunk->records[at].is_empty &&
            !check_shape(table, chunk->shapes[at], chunk->records[at].line))
            return false;
    }
    for (const struct text *text = chunk->pending; text < chunk->pending + ITEMS; text++) {
        struct pending pending;
        for (size_t at = 0; at < text->length; at += sizeof pending + pending.length + 1) {
            memcpy(&pending, text->bytes + at, sizeof pending);
            if (!keep_word(chunk, pending, text->bytes + at + sizeof pending))
                return false;
        }
    }
    table->frame.rows += chunk->count;
    return true;
}

/* A column that is only wanted for its dates is dropped once it has shown none. */
static bool reserve_rows(struct table *table, size_t more)
{
    size_t rows = table->frame.rows;
    if (more > MOST_ROWS - rows)
        return fail(table->context, CSVM_BAD_INPUT, "%s: more than %d rows", table->source->name,
                    MOST_ROWS);
    if (rows + more <= table->capacity)
        return true;
    size_t capacity = larger(rows + more, 2 * rows);
    for (size_t c = 0; c < table->width && context_ok(table->context); c++) {
        struct field *field = &table->fields[c];
        if (table->needs[c] & NEEDS_CELLS ||
            (table->needs[c] & NEEDS_DATES &&
             (rows == 0 || table->frame.columns[c].word_count > 0))) {
            double *cells = resize(table->context, field->cells, capacity, sizeof *cells);
            field->cells = cells ? cells : field->cells;
        } else {
            free(field->cells);
            field->cells = NULL;
        }
        table->frame.columns[c].cells = field->cells;
    }
    size_t *lines = resize(table->context, table->frame.lines, capacity, sizeof *lines);
    table->frame.lines = lines ? lines : table->frame.lines;
    table->capacity = context_ok(table->context) ? capacity : 0;
    return context_ok(table->context);
}

static bool gather(struct chunk *chunk)
{
    struct table *table = chunk->table;
    /* Short rows under a wide header must not claim a cell for every column of every one. */
    size_t most = smaller(smaller(CHUNK_ROWS, chunk->most_rows - table->frame.rows),
                          BATCH_CELLS / chunk->read_columns + 1);
    text_clear(&chunk->text);
    for (chunk->count = 0; chunk->count < most && chunk->text.length < CHUNK_BYTES;
         chunk->count++) {
        struct record *record = &chunk->records[chunk->count];
        if (!table_next_row(table, !chunk->as_batch || table->frame.rows + chunk->count == 0,
                            &chunk->text, record))
            break;
        if (record->fault)
            return fail_at_line(table->context, table->source->name, record->line, "%s",
                                record->fault);
    }
    chunk->records[chunk->count].start = chunk->text.length;
    return chunk->count > 0 && context_ok(table->context);
}

static void scan_chunks(void *job, size_t item)
{
    (void)item;
    struct chunk *chunk = job;
    struct table *table = chunk->table;
    while (!(chunk->as_batch && table->frame.rows * chunk->read_columns >= BATCH_CELLS) &&
           gather(chunk) && reserve_rows(table, chunk->count) &&
           parallel_for(table->context, ITEMS, 4 * (double)chunk->text.length, split_item, chunk) &&
           keep_rows(chunk))
        if (chunk->as_batch)
            table_drop_units(table);
    if (context_ok(table->context))
        table_drop_units(table);
}

bool table_scan(struct table *table, size_t most_rows, bool as_batch)
{
    csvm_context *context = table->context;
    struct pool pool = {0};
    struct chunk chunk = {table,
                          most_rows,
                          as_batch,
                          1,
                          .records =
                              pool_take(context, &pool, CHUNK_ROWS + 1, sizeof(struct record)),
                          .shapes = pool_take(context, &pool, CHUNK_ROWS, sizeof(struct shape))};
    for (size_t c = 0; c < table->width; c++)
        chunk.read_columns += table->needs[c] != 0;
    if (context_ok(context))
        parallel_for(context, 1, 4 * (double)table->source->filled, scan_chunks, &chunk);
    for (size_t item = 0; item < ITEMS; item++)
        text_free(&chunk.pending[item]);
    text_free(&chunk.text);
    pool_free(&pool);
    return context_ok(context);
}

void table_forget_rows(struct table *table)
{
    table->frame.rows = 0;
    frame_forget_words(&table->frame);
    for (size_t c = 0; c < table->width; c++) {
        dictionary_free(&table->fields[c].words);
        table->fields[c].repeats = 0;
    }
}
