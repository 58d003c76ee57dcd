#include "table/records.h"

#include <stdlib.h>
#include <string.h>

#include "frame/cell.h"

enum { MOST_RECORD_LINES = 1000 };

static bool is_padding(char c, const char *separators)
{
    return c == ' ' || (c == '\t' && !strchr(separators, c));
}

/* Elsewhere in a cell, a quote is only text. */
static bool opens_cell(struct line line, const char *quote, const char *separators)
{
    while (quote > line.start && is_padding(quote[-1], separators))
        quote--;
    return quote == line.start || strchr(separators, quote[-1]);
}

static bool closes_cell(const char *quote, const char *separators)
{
    while (is_padding(*++quote, separators))
        continue;
    return *quote == '\n' || strchr(separators, *quote);
}

/* Whether the line ends within quotes. */
static bool follow_quotes(struct line line, const char *separators, bool is_inside,
                          struct record *record)
{
    for (const char *at = line.start; (at = memchr(at, '"', (size_t)(line.end - at))); at++) {
        if (!is_inside) {
            is_inside = opens_cell(line, at, separators);
        } else if (at[1] == '"') {
            at++;
        } else {
            is_inside = false;
            if (!closes_cell(at, separators))
                record->fault = "a quoted cell goes on after its closing quote";
        }
    }
    return is_inside;
}

static bool add_line(csvm_context *context, const struct source *source, struct line line,
                     struct text *text)
{
    size_t length = (size_t)(line.end + 1 - line.start);
    if (memchr(line.start, '\0', length))
        return fail_at_line(context, source->name, line.number,
                            "not plain text; unpack it, or save it as CSV in UTF-8");
    char *to = text_reserve(text, length);
    if (to)
        text_end_at(text, (char *)memcpy(to, line.start, length) + length);
    return text_check(context, text);
}

bool peek_any_line(csvm_context *context, struct source *source, struct line *line)
{
    if (!source_fill(context, source))
        return false;
    struct source ahead = *source;
    return source_take(&ahead, line);
}

bool peek_line(csvm_context *context, struct source *source, struct line *line)
{
    while (peek_any_line(context, source, line)) {
        if (line->start + strspn(line->start, " \t") != line->end)
            return true;
        source_take(source, line);
    }
    return false;
}

size_t blanks_to_tabs(char *row)
{
    char *to = row;
    bool is_quoted = false;
    for (const char *at = row + strspn(row, " \t"); *at; at++) {
        is_quoted ^= *at == '"';
        if (is_quoted || (*at != ' ' && *at != '\t'))
            *to++ = *at;
        else if (!strchr(" \t\n", at[1]))
            *to++ = '\t';
    }
    *to = '\0';
    return (size_t)(to - row);
}

bool next_record(csvm_context *context, struct source *source, const char *separators,
                 struct text *text, struct record *record)
{
    struct line line;
    do {
        if (!source_fill(context, source) || !source_take(source, &line))
            return false;
    } while (line.start + strspn(line.start, " \t") == line.end);
    *record = (struct record){text->length, line.number, NULL};
    for (bool is_inside = false; add_line(context, source, line, text);) {
        if (!(is_inside = follow_quotes(line, separators, is_inside, record)))
            return true;
        if (line.number - record->line == MOST_RECORD_LINES || !source_fill(context, source) ||
            !source_take(source, &line))
            return fail_at_line(context, source->name, record->line, "a quote is never closed");
    }
    return false;
}

struct gathering {
    csvm_context *context;
    struct pool *pool;
    struct words words;
};

static void count_cell(void *text, size_t length, void *user)
{
    (void)text, (void)length;
    ((struct gathering *)user)->words.count++;
}

static void keep_cell(void *text, size_t length, void *user)
{
    (void)length;
    struct gathering *gathering = user;
    gathering->words.items[gathering->words.count++] =
        pool_string(gathering->context, gathering->pool, cell_tidy(text));
}

bool check_split(csvm_context *context, int result)
{
    return result == 0 ? context_ok(context) : fail(context, CSVM_NO_MEMORY, "out of memory");
}

static void ignore_row(int last_byte, void *user)
{
    (void)last_byte, (void)user;
}

bool split_words(csvm_context *context, struct pool *pool, csvm_splitter *split, const char *text,
                 size_t length, char separator, struct words *words)
{
    struct gathering gathering = {context, pool, {0}};
    *words = gathering.words;
    if (!check_split(context, split(text, length, separator, count_cell, ignore_row, &gathering)))
        return false;
    if (gathering.words.count > MOST_COLUMNS)
        return fail(context, CSVM_BAD_INPUT, "a table has at most %d columns", MOST_COLUMNS);
    gathering.words =
        (struct words){pool_take(context, pool, gathering.words.count, sizeof(char *)), 0};
    if (!gathering.words.items ||
        !check_split(context, split(text, length, separator, keep_cell, ignore_row, &gathering)))
        return false;
    *words = gathering.words;
    return true;
}
