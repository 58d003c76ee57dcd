/* table_scan: rows are gathered a chunk at a time, split and parsed in parallel, and then checked
 * in order, which is when their words get numbers. */
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "table/records.h"
#include "table/table.h"

enum { CHUNK_BYTES = 1 << 19, CHUNK_ROWS = 1 << 14, ITEMS = 16, BATCH_CELLS = 1 << 19 };

struct shape {
    size_t cells, filled; /* all of them, and those up to the last that is not empty */
    bool is_total;
};

struct chunk {
    struct table *table;
    size_t most_rows;
    bool as_batch;
    struct text text;
    size_t count;
    struct record *records; /* with one more, for where the last ends */
    struct shape *shapes;
    struct text words[ITEMS]; /* until it is numbered, a word's cell holds its offset here */
};

/* One thread's run of the chunk's records. */
struct item {
    const struct chunk *chunk;
    size_t at, end;
    struct shape shape;
    union cell *cells; /* of the present row */
    struct text words;
};

static size_t item_start(const struct chunk *chunk, size_t item)
{
    return item * chunk->count / ITEMS;
}

static void note_mark(struct field *field, enum mark mark, size_t line)
{
    size_t first = field->first_marks[mark];
    while ((first == 0 || line < first) &&
           !atomic_compare_exchange_weak(&field->first_marks[mark], &first, line))
        continue;
}

static union cell number_cell(const struct field *field, double number)
{
    for (size_t i = 0; i < field->missing_count; i++)
        if (number == field->missing_numbers[i])
            return gap_cell();
    return (union cell){number};
}

static union cell keep_word(struct item *item, const char *text, size_t length)
{
    size_t offset = item->words.length;
    char *to = text_reserve(&item->words, length + 1);
    if (to)
        text_end_at(&item->words, (char *)memcpy(to, text, length + 1) + length + 1);
    return word_cell(offset);
}

static void take_cell(void *bytes, size_t length, void *user)
{
    struct item *item = user;
    const struct table *table = item->chunk->table;
    size_t position = item->shape.cells++;
    struct field *field = position < table->names.count ? table->field_at[position] : NULL;
    char *text = bytes;
    bool takes_commas = *table->separator != ',';
    double number = 0;
    enum mark mark = NO_MARK;
    bool is_number = field && cell_number(text, length, takes_commas, &number, &mark);
    if (!is_number && length > 0) {
        size_t tidied = strlen(cell_tidy(text));
        is_number = tidied < length && cell_number(text, tidied, takes_commas, &number, &mark);
        length = tidied;
    }
    item->shape.is_total |= position == 0 && !is_number && looks_like_total(text);
    item->shape.filled = length > 0 ? position + 1 : item->shape.filled;
    for (; field && item->at < item->end; field = field->twin) {
        union cell *cell = &item->cells[field - table->fields];
        if (is_number && !field->is_verbatim)
            *cell = number_cell(field, number);
        else
            *cell = length > 0 ? keep_word(item, text, length) : gap_cell();
        if (mark != NO_MARK && !isnan(cell->number))
            note_mark(field, mark, item->chunk->records[item->at].line);
    }
}

static void end_row(int last_byte, void *user)
{
    (void)last_byte;
    struct item *item = user;
    const struct table *table = item->chunk->table;
    size_t cells = item->shape.cells;
    /* A row that stops before some unnamed columns has gaps there. */
    while (item->shape.cells < table->names.count && item->shape.cells >= table->named)
        take_cell((char[]){""}, 0, item);
    item->shape.cells = cells;
    if (item->at < item->end) {
        item->chunk->shapes[item->at++] = item->shape;
        item->cells += table->field_count;
    }
    item->shape = (struct shape){0};
}

static void split_item(void *job, size_t number)
{
    struct chunk *chunk = job;
    const struct table *table = chunk->table;
    size_t first = item_start(chunk, number);
    struct item item = {chunk,
                        first,
                        item_start(chunk, number + 1),
                        {0},
                        table->cells + (table->rows + first) * table->field_count,
                        chunk->words[number]};
    size_t start = chunk->records[first].start;
    text_clear(&item.words);
    if (item.at < item.end)
        check_split(table->context,
                    table->split(chunk->text.bytes + start, chunk->records[item.end].start - start,
                                 *table->separator, take_cell, end_row, &item));
    chunk->words[number] = item.words;
    if (text_check(table->context, &item.words) && item.at < item.end)
        fail_at_line(table->context, table->source->name, chunk->records[item.at].line,
                     "the row cannot be split into cells");
}

/* Separators may trail, on the header or on every row alike. */
static bool check_shape(struct table *table, struct shape shape, size_t line)
{
    size_t width = table->names.count;
    if (table->first_width == 0)
        table->first_width = shape.cells;
    if (shape.cells >= table->named && shape.filled <= width &&
        (shape.cells == width || shape.cells == table->first_width))
        return true;
    if (shape.cells < table->named)
        return fail_at_line(table->context, table->source->name, line,
                            "the row ends before column %zu, '%.60s': it has %zu cell(s), and the "
                            "header %zu",
                            shape.cells + 1, table->names.items[shape.cells], shape.cells, width);
    return fail_at_line(table->context, table->source->name, line,
                        "the row goes on after column %zu, '%.60s': it has %zu cells, and the "
                        "header %zu",
                        table->named, table->names.items[table->named - 1], shape.cells, width);
}

static void keep_row(struct table *table, const union cell *from, const char *words, size_t line)
{
    union cell *to = table->cells + table->rows * table->field_count;
    table->lines[table->rows++] = line;
    for (size_t i = 0; i < table->field_count; i++) {
        if (i > 0 && table->skips_unlabelled && is_gap(to[0]))
            to[i] = gap_cell();
        else if (is_word(from[i]))
            to[i] = field_word(table, &table->fields[i], words + word_in(from[i]), line);
        else
            to[i] = from[i];
    }
}

static bool keep_rows(struct chunk *chunk)
{
    struct table *table = chunk->table;
    const union cell *from = table->cells + table->rows * table->field_count;
    for (size_t item = 0, at = 0; item < ITEMS; item++) {
        for (; at < item_start(chunk, item + 1); at++, from += table->field_count) {
            if (chunk->shapes[at].filled == 0)
                continue;
            if (!check_shape(table, chunk->shapes[at], chunk->records[at].line))
                return false;
            if (chunk->shapes[at].is_total) {
                table->totals++;
                table->total_line = chunk->records[at].line;
            }
            keep_row(table, from, chunk->words[item].bytes, chunk->records[at].line);
        }
    }
    return context_ok(table->context);
}

static bool reserve_rows(struct table *table, size_t more)
{
    if (more > MOST_ROWS - table->rows)
        return fail(table->context, CSVM_BAD_INPUT, "%s: more than %d rows", table->source->name,
                    MOST_ROWS);
    if (table->rows + more <= table->capacity)
        return true;
    table->capacity = larger(table->rows + more, 2 * table->rows);
    union cell *cells =
        resize(table->context, table->cells, table->capacity * table->field_count, sizeof *cells);
    table->cells = cells ? cells : table->cells;
    size_t *lines = resize(table->context, table->lines, table->capacity, sizeof *lines);
    table->lines = lines ? lines : table->lines;
    return cells && lines;
}

static bool gather(struct chunk *chunk)
{
    struct table *table = chunk->table;
    /* Short rows under a wide header must not claim a cell for every field of every one. */
    size_t most = smaller(smaller(CHUNK_ROWS, chunk->most_rows - table->rows),
                          BATCH_CELLS / table->field_count + 1);
    text_clear(&chunk->text);
    for (chunk->count = 0; chunk->count < most && chunk->text.length < CHUNK_BYTES;
         chunk->count++) {
        struct record *record = &chunk->records[chunk->count];
        bool waits = !chunk->as_batch || table->rows + chunk->count == 0;
        if (!next_record(table->context, table->source, table->separator, waits, &chunk->text,
                         record))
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
    while (!(chunk->as_batch && table->rows * table->field_count >= BATCH_CELLS) && gather(chunk) &&
           reserve_rows(table, chunk->count) &&
           parallel_for(table->context, ITEMS, 4 * (double)chunk->text.length, split_item, chunk) &&
           keep_rows(chunk))
        continue;
}

bool table_scan(struct table *table, size_t most_rows, bool as_batch)
{
    csvm_context *context = table->context;
    struct pool pool = {0};
    struct chunk chunk = {table, most_rows, as_batch,
                          .records =
                              pool_take(context, &pool, CHUNK_ROWS + 1, sizeof(struct record)),
                          .shapes = pool_take(context, &pool, CHUNK_ROWS, sizeof(struct shape))};
    if (context_ok(context))
        parallel_for(context, 1, 4 * (double)table->source->filled, scan_chunks, &chunk);
    for (size_t item = 0; item < ITEMS; item++)
        text_free(&chunk.words[item]);
    text_free(&chunk.text);
    pool_free(&pool);
    return context_ok(context);
}
