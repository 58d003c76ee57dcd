/* Finding a table's header, which also settles what separates its cells. */
#include <stdlib.h>
#include <string.h>

#include "frame/cell.h"
#include "table/table.h"

enum { MOST_TITLE_ROWS = 1000 };

/* A blank stands for any run of them. It is tried last, since titles are full of blanks. */
static const char SEPARATORS[] = ",;\t ";

/* How like the header a row is, with one of the separators. */
struct candidate {
    char separator;
    size_t line, found, named;
    bool is_data;
};

struct search {
    struct table *table;
    struct words needed;
    size_t fewest;
    struct candidate best;                 /* which is blamed if there is no header */
    size_t data_widths[sizeof SEPARATORS]; /* of the row before, if it was mostly numbers */
};

static char delimiter_for(char separator)
{
    return (char)(separator == ' ' ? '\t' : separator);
}

static bool split_row(struct table *table, struct pool *pool, const char *row, char separator,
                      struct words *cells)
{
    /* NumPy writes "# " before a header. */
    char *copy = pool_string(table->context, pool, row + (strncmp(row, "# ", 2) == 0 ? 2 : 0));
    size_t length = !copy ? 0 : separator == ' ' ? blanks_to_tabs(copy) : strlen(copy);
    return copy && split_words(table->context, pool, table->split, copy, length,
                               delimiter_for(separator), cells);
}

static bool name_columns(struct table *table, const char *row, char separator)
{
    struct pool pool = {0};
    struct words names = {0};
    frame_clear(&table->frame);
    table->named = 0;
    bool ok = split_row(table, &pool, row, separator, &names);
    for (size_t at = 0; ok && at < names.count; at++) {
        ok = frame_add_column(table->context, &table->frame, names.items[at]) != NULL;
        table->named = *names.items[at] ? at + 1 : table->named;
    }
    pool_free(&pool);
    return ok;
}

/* Numbers can be names, such as years or wavelengths, but then they rise and start the table. */
static bool is_data(struct search *search, size_t *data_width)
{
    const csvm_frame *frame = &search->table->frame;
    size_t numbers = 0;
    double last = -INFINITY;
    bool rises = true;
    for (size_t c = 0; c < frame->count; c++) {
        double number = cell_number(frame->columns[c].name, strlen(frame->columns[c].name));
        rises &= !(number <= last);
        numbers += !isnan(number);
        last = isnan(number) ? last : number;
    }
    const char *first = search->needed.items[0];
    bool follows_data = *data_width == frame->count;
    *data_width = 2 * numbers >= frame->count ? frame->count : 0;
    return *data_width > 0 && (follows_data || (!rises && search->needed.count == 1 &&
                                                !isnan(cell_number(first, strlen(first)))));
}

/* Blanks separate cells only if the next row has as many, and neither has another separator. */
static bool is_blank_separated(struct table *table, const char *row)
{
    struct line next;
    if (strpbrk(row, ",;") || table->frame.count < 2 ||
        !peek_line(table->context, table->source, &next))
        return false;
    struct pool pool = {0};
    struct words cells = {0};
    char *copy =
        pool_copy(table->context, &pool, next.start, (size_t)(next.end - next.start) + 2, 1);
    if (copy)
        copy[next.end - next.start + 1] = '\0';
    bool has_other = !copy || strchr(copy, ';') ||
                     (strchr(copy, ',') && !strchr("+-0123456789", copy[strspn(copy, " ")]));
    bool is_alike = !has_other && split_row(table, &pool, copy, ' ', &cells) &&
                    cells.count == table->frame.count;
    pool_free(&pool);
    return is_alike;
}

static bool is_better(struct candidate candidate, struct candidate best)
{
    if (!best.line || candidate.found != best.found)
        return !best.line || candidate.found > best.found;
    return candidate.is_data != best.is_data ? best.is_data : candidate.named > best.named;
}

static void consider(struct search *search, const char *row, size_t line)
{
    struct table *table = search->table;
    for (size_t i = 0; SEPARATORS[i] && name_columns(table, row, SEPARATORS[i]); i++) {
        struct candidate candidate = {SEPARATORS[i], line, 0, table->named,
                                      is_data(search, &search->data_widths[i])};
        for (size_t n = 0; !candidate.is_data && table->named >= search->fewest &&
                           n < search->needed.count && candidate.found < table->named;
             n++)
            candidate.found += frame_has(table->context, &table->frame, search->needed.items[n]);
        if (!is_better(candidate, search->best) ||
            (candidate.separator == ' ' &&
             (search->best.found == search->needed.count || !is_blank_separated(table, row))))
            continue;
        search->best = candidate;
        text_clear(&table->header);
        text_add(&table->header, row);
    }
}

static bool take_header(struct search *search)
{
    struct table *table = search->table;
    csvm_context *context = table->context;
    struct candidate best = search->best;
    if (!best.line)
        return fail(context, CSVM_BAD_INPUT, "%s: no rows", table->source->name);
    bool has_data = false;
    for (size_t i = 0; SEPARATORS[i]; i++)
        has_data |= search->data_widths[i] > 1;
    const char *first = search->needed.items[0];
    if (best.found == 0 &&
        (best.is_data || (has_data && !isnan(cell_number(first, strlen(first))))))
        return fail_at_line(
            context, table->source->name, best.line,
            "there is no header that names the column '%s'; add a row of names above the data",
            first);
    if (!text_check(context, &table->header) ||
        !name_columns(table, table->header.bytes, best.separator))
        return false;
    table->frame.header_line = best.line;
    table->has_blanks = best.separator == ' ';
    table->separator[0] = delimiter_for(best.separator);
    for (size_t n = 0; n < search->needed.count; n++)
        if (!frame_require(context, &table->frame, search->needed.items[n]))
            return false;
    if (table->named < search->fewest)
        return fail_at_line(context, table->source->name, best.line,
                            "the table has no other column");
    table->fields = allocate(context, table->frame.count, sizeof *table->fields);
    table->width = table->fields ? table->frame.count : 0;
    return table->fields != NULL;
}

bool table_open(csvm_context *context, struct table *table, struct source *source,
                csvm_splitter *split, struct words needed, size_t fewest)
{
    *table = (struct table){context, source, split, {source->name}};
    struct search search = {table, needed, fewest};
    struct text row = {0};
    struct record record;
    for (size_t tries = 0; tries <= MOST_TITLE_ROWS && search.best.found < needed.count &&
                           next_record(context, source, ",;\t", &row, &record);
         tries++) {
        consider(&search, row.bytes, record.line);
        text_clear(&row);
    }
    text_free(&row);
    return context_ok(context) && take_header(&search);
}

void table_close(struct table *table)
{
    for (size_t c = 0; c < table->width; c++) {
        free(table->fields[c].cells);
        dictionary_free(&table->fields[c].words);
    }
    free(table->fields);
    free(table->frame.lines);
    frame_clear(&table->frame);
    text_free(&table->header);
}
