/* A table's header, and its columns by name. */
#include <stdlib.h>

#include "table/records.h"
#include "table/table.h"

enum { MOST_TITLE_ROWS = 1000, MOST_LISTED = 20 };

static const char SEPARATORS[] = ",;\t";

void add_listed(struct text *text, size_t *count, const char *name)
{
    if (++*count <= MOST_LISTED)
        text_format(text, "%s%.60s", *count > 1 ? ", " : "", name);
}

void end_list(struct text *text, size_t count)
{
    if (count > MOST_LISTED)
        text_format(text, " and %zu more", count - MOST_LISTED);
}

static void forget_header(struct table *table)
{
    dictionary_free(&table->positions);
    pool_free(&table->storage);
    table->positions = (struct dictionary){0};
    table->named = 0;
}

static bool try_header(struct table *table, const struct text *row, char separator)
{
    csvm_context *context = table->context;
    forget_header(table);
    table->separator[0] = separator;
    if (!split_words(context, &table->storage, table->split, row->bytes, row->length, separator,
                     &table->names))
        return false;
    for (size_t at = 0; at < table->names.count && context_ok(context); at++) {
        const char *name = table->names.items[at];
        if (at == 0 && name[0] == '#' && name[1] == ' ') /* as NumPy writes a header */
            name = table->names.items[0] += 2;
        if (!*name)
            continue;
        bool is_new = dictionary_find(context, &table->positions, name) == NO_WORD;
        dictionary_alias(context, &table->positions, name, is_new ? (uint32_t)at : UNKNOWN_WORD);
        table->named = at + 1;
    }
    return context_ok(context);
}

size_t table_position(struct table *table, const char *name)
{
    uint32_t position = dictionary_find(table->context, &table->positions, name);
    return position == NO_WORD ? NO_POSITION : position == UNKNOWN_WORD ? REPEATED : position;
}

bool table_require(struct table *table, const char *name, size_t *position)
{
    *position = table_position(table, name);
    if (*position == REPEATED)
        return fail_at_line(table->context, table->source->name, table->header_line,
                            "column '%s' is repeated", name);
    if (*position != NO_POSITION)
        return true;
    struct text list = {0};
    size_t count = 0;
    for (size_t at = 0; at < table->named; at++)
        add_listed(&list, &count, table->names.items[at]);
    end_list(&list, count);
    fail_at_line(table->context, table->source->name, table->header_line,
                 "no column '%s' among: %s", name, list.bytes && !list.failed ? list.bytes : "");
    text_free(&list);
    return false;
}

/* The row that is most like the header, and is blamed if there is none. */
struct candidate {
    struct text row;
    char separator;
    size_t line, found, named;
};

static void consider(struct table *table, const struct text *row, size_t line, struct words needed,
                     size_t fewest, struct candidate *best)
{
    for (const char *separator = SEPARATORS; *separator && try_header(table, row, *separator);
         separator++) {
        size_t found = 0;
        for (size_t i = 0; i < needed.count && found < table->named && table->named >= fewest; i++)
            found += table_position(table, needed.items[i]) != NO_POSITION;
        if (best->line &&
            (found != best->found ? found < best->found : table->named <= best->named))
            continue;
        *best = (struct candidate){best->row, *separator, line, found, table->named};
        text_clear(&best->row);
        text_add(&best->row, row->bytes);
    }
}

bool table_open(csvm_context *context, struct table *table, struct source *source,
                csvm_splitter *split, struct words needed, size_t fewest)
{
    *table = (struct table){.context = context, .source = source, .split = split};
    struct candidate best = {0};
    struct text row = {0};
    struct record record;
    for (size_t tries = 0; tries <= MOST_TITLE_ROWS && best.found < needed.count &&
                           next_record(context, source, SEPARATORS, true, &row, &record);
         tries++) {
        consider(table, &row, record.line, needed, fewest, &best);
        text_clear(&row);
    }
    if (!best.line)
        context_record(context, CSVM_BAD_INPUT, "%s: no rows", source->name);
    table->header_line = best.line;
    bool ok = context_ok(context) && text_check(context, &best.row) &&
              try_header(table, &best.row, best.separator);
    for (size_t i = 0, position = 0; ok && i < needed.count; i++)
        ok = table_require(table, needed.items[i], &position);
    text_free(&row);
    text_free(&best.row);
    return ok && (table->named >= fewest ||
                  fail_at_line(context, source->name, best.line, "the table has no other column"));
}

void table_close(struct table *table)
{
    for (size_t i = 0; i < table->field_count; i++)
        dictionary_free(&table->fields[i].dictionary);
    free(table->cells);
    free(table->lines);
    forget_header(table);
}
