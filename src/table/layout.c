/* The rows under a header that hold no data: units, notes, empty rows and the header again. */
#include <string.h>
#include <strings.h>

#include "frame/cell.h"
#include "table/table.h"

enum { MOST_UNIT_ROWS = 4, SAMPLE_ROWS = 20 };

static bool is_total(struct line line, char separator)
{
    static const char *const WORDS[] = {"total", "totals", "grand total", "sum", "average", "mean"};
    const char *start = line.start + (*line.start == '"');
    for (size_t i = 0; *start > '9' && i < sizeof WORDS / sizeof *WORDS; i++) {
        size_t length = strlen(WORDS[i]);
        if ((*start | ' ') == *WORDS[i] && strncasecmp(start, WORDS[i], length) == 0 &&
            start[length + strspn(start + length, "\" ")] == separator)
            return true;
    }
    return false;
}

static bool is_empty(const struct table *table, struct line line)
{
    const char *at = line.start;
    while (*at == *table->separator || *at == ' ' || *at == '\t' || (*at == '"' && at[1] == '"'))
        at += *at == '"' ? 2 : 1;
    return at == line.end;
}

enum likeness { LIKE_NOTES, UNCLEAR, LIKE_DATA };

/* A note is prose, which has no numbers of its own and does not fill the header's columns. */
static enum likeness likeness_of(struct table *table, struct line line)
{
    struct pool pool = {0};
    struct words cells = {0};
    size_t length = (size_t)(line.end + 1 - line.start);
    char *copy = pool_copy(table->context, &pool, line.start, length + 1, 1);
    if (copy) {
        copy[length] = '\0';
        split_words(table->context, &pool, table->split, copy,
                    table->has_blanks ? blanks_to_tabs(copy) : length, *table->separator, &cells);
    }
    size_t numbers = 0;
    size_t filled = 0;
    for (size_t c = 0; c < cells.count && context_ok(table->context); c++) {
        numbers += *cells.items[c] &&
                   cells.items[c][strspn(cells.items[c], "+-0123456789.,:/eE ")] == '\0';
        filled += *cells.items[c] != '\0';
    }
    bool fits = cells.count >= table->named &&
                (cells.count <= table->width || cells.count == table->first_width);
    bool is_padded = filled == 1 && table->width > 2 && numbers == 0 && strchr(cells.items[0], ' ');
    bool starts_as_data = cells.count > 1 && 2 * numbers > cells.count;
    pool_free(&pool);
    if (!fits || is_padded)
        return starts_as_data && *line.start != '#' ? UNCLEAR : LIKE_NOTES;
    return numbers > 0 ? LIKE_DATA : UNCLEAR;
}

/* Whether the line is to be passed over. Notes follow an empty line, and no data follows them. */
static bool is_aside(struct table *table, struct line line)
{
    size_t length = (size_t)(line.end + 1 - line.start);
    if (length == table->header.length && memcmp(line.start, table->header.bytes, length) == 0)
        return true;
    bool may_start_notes = table->follows_gap && table->has_rows;
    if (!may_start_notes && !table->notes_line && *line.start != '#')
        return false;
    /* A row may open a quote that only a later line closes. */
    bool is_open = false;
    for (const char *at = line.start; at < line.end; at++)
        is_open ^= *at == '"';
    enum likeness likeness = is_open ? UNCLEAR : likeness_of(table, line);
    if (table->notes_line && likeness == LIKE_DATA)
        return fail_at_line(table->context, table->source->name, table->notes_line,
                            "it is no row of the table, which goes on at line %zu", line.number);
    if (!table->notes_line && likeness == LIKE_NOTES && *line.start != '#')
        table->notes_line = line.number;
    return table->notes_line || likeness == LIKE_NOTES;
}

static bool add_empty_row(struct table *table, struct text *text, struct record *record)
{
    *record = (struct record){text->length, table->empty_line++, .is_empty = true};
    table->empty_rows--;
    char *to = text_reserve(text, sizeof "\"\"\n");
    if (to)
        text_end_at(text, stpcpy(to, "\"\"\n"));
    return text_check(table->context, text);
}

/* An empty row is held back until a row of data shows that it is not at the file's end. */
bool table_next_row(struct table *table, bool waits, struct text *text, struct record *record)
{
    struct source *source = table->source;
    for (struct line line;
         (waits || source_is_ready(source)) && peek_any_line(table->context, source, &line);
         source_take(source, &line)) {
        if (is_empty(table, line)) {
            bool is_row = table->keeps_empty_rows && !table->has_blanks && !table->notes_line &&
                          (memchr(line.start, *table->separator, (size_t)(line.end - line.start)) ||
                           *line.start == '"');
            table->empty_line =
                is_row && table->empty_rows++ == 0 ? line.number : table->empty_line;
            table->follows_gap = true;
        } else if (!is_aside(table, line)) {
            if (table->empty_rows > 0 || !context_ok(table->context))
                return context_ok(table->context) && add_empty_row(table, text, record);
            table->follows_gap = false;
            if (is_total(line, *table->separator)) {
                table->totals++;
                table->total_line = line.number;
            }
            if (!next_record(table->context, source, table->separator, text, record))
                return false;
            if (table->has_blanks)
                text_end_at(text, text->bytes + record->start +
                                      blanks_to_tabs(text->bytes + record->start));
            table->has_rows = true;
            return true;
        }
    }
    return false;
}

static bool holds_numbers(const struct table *table, size_t position, size_t first_row)
{
    const struct frame_column *column = &table->frame.columns[position];
    if (!(table->needs[position] & IS_UNTRAINED))
        return table->needs[position] & HAS_NUMBERS;
    size_t numbers = 0;
    size_t words = 0;
    for (size_t row = first_row; row < smaller(table->frame.rows, first_row + SAMPLE_ROWS); row++) {
        const struct word *word = frame_word(column, row);
        numbers += !isnan(frame_number(column, row));
        words += word && isnan(word->number) && !is_code_word(word->text);
    }
    return numbers > 0 && words < smaller(MOST_UNIT_ROWS, numbers);
}

/* It has words where the rows below have numbers, and no time. */
static bool is_units(const struct table *table, size_t row)
{
    size_t numbers = 0;
    size_t words = 0;
    for (size_t c = 0; c < table->width; c++) {
        const struct frame_column *column = &table->frame.columns[c];
        const struct word *word = column->cells ? frame_word(column, row) : NULL;
        if (word && *word->text >= '0' && *word->text <= '9' && looks_like_date(word->text))
            return false;
        if (!column->cells || !holds_numbers(table, c, row + 1))
            continue;
        numbers += !isnan(frame_number(column, row));
        words += word && isnan(word->number) && !is_code_word(word->text) &&
                 !looks_like_amount(word->text);
    }
    return words > 2 * numbers;
}

void table_drop_units(struct table *table)
{
    csvm_frame *frame = &table->frame;
    size_t count = 0;
    while (!table->has_data && count < frame->rows) {
        table->has_data = table->unit_rows + count == MOST_UNIT_ROWS || !is_units(table, count);
        count += !table->has_data;
    }
    if (count == 0)
        return;
    table->unit_rows += count;
    frame->rows -= count;
    memmove(frame->lines, frame->lines + count, frame->rows * sizeof *frame->lines);
    for (const struct field *field = table->fields; field < table->fields + table->width; field++)
        if (field->cells)
            memmove(field->cells, field->cells + count, frame->rows * sizeof *field->cells);
}
