#include "io/row_syntax.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

enum { LONGEST_QUOTE = 40 };

static const char NO_PAIRS[] =
    "no index:value pairs; a table needs --label, and to predict one the model must come from one";

static bool ends_row(char c)
{
    return c == '\n' || c == '#';
}

static bool ends_word(char c)
{
    return is_blank(c) || ends_row(c);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

const char *word_end(const char *at)
{
    while (!ends_word(*at))
        at++;
    return at;
}

bool line_has_row(struct line line)
{
    return !ends_row(*skip_blanks(line.start));
}

bool next_row_line(csvm_context *context, struct source *source, struct line *line)
{
    while (source_fill(context, source) && source_take(source, line))
        if (line_has_row(*line))
            return true;
    return false;
}

size_t most_pairs(struct line line)
{
    size_t colons = 0;
    for (const char *at = line.start; at < line.end;) {
        /* Counting in bytes lets the compiler use whole vectors. */
        unsigned char some = 0;
        for (const char *end = at + smaller(240, (size_t)(line.end - at)); at < end; at++)
            some = (unsigned char)(some + (*at == ':'));
        colons += some;
    }
    return colons;
}

/* Whether `c` comes before the end of the row. */
static bool row_has(const char *at, char c)
{
    while (!ends_row(*at) && *at != c)
        at++;
    return *at == c;
}

static bool is_plain_text(const char *start, const char *end)
{
    for (; start < end; start++)
        if ((unsigned char)*start < ' ' && !is_blank(*start))
            return false;
    return true;
}

static const char *why_no_label(const char *word, const char *stop, size_t numbers)
{
    bool has_pairs = row_has(word, ':');
    if (numbers != 1)
        return *stop == ':' || ends_row(*word) ? "too few numbers at the start of the row"
                                               : "not a number";
    if (*stop == ':')
        return "no label";
    if (!has_pairs && (row_has(word, ',') || row_has(word, ';')))
        return NO_PAIRS;
    if (*stop == ',' && stop > word)
        return "several labels, or a decimal comma";
    return "the label is no number";
}

/* Text with no colon may follow the pairs, such as the row's name, unless it looks like data. */
static const char *why_no_remark(const char *word, struct line line, const struct parsed_row *row)
{
    double number = 0;
    const char *stop = parse_number(word, &number);
    bool is_number = stop > word && ends_word(*stop);
    if (is_number && row->number_count != 1)
        return "too many numbers at the start of the row";
    if (is_number && row->count == 0 && !row_has(word, ':'))
        return NO_PAIRS;
    if (is_number)
        return "incomplete pair, or a number without an index";
    if (*word == '-' && *stop == ':')
        return "negative index";
    bool is_mistyped =
        stop > word && ispunct((unsigned char)*stop) && ends_word(*parse_number(stop + 1, &number));
    if (is_mistyped || row_has(word, ':') || !is_plain_text(word, line.end))
        return "not an index:value pair";
    return NULL;
}

static const char *why_no_value(const char *value, const char *stop, double number)
{
    if (ends_row(*value) || *stop == ':')
        return "incomplete pair";
    if (stop > value && *stop == ',' && is_digit(stop[1]))
        return "decimal comma; write a point";
    if (stop == value || !ends_word(*stop))
        return "the value is no number";
    bool in_figures = is_digit(stop[-1]);
    return isinf(number) && in_figures ? "the value is out of range" : "the value is not finite";
}

/* Returns where the next word may start, or NULL if the row ends here, for better or worse. */
static const char *parse_pair(const char *word, struct line line, struct parsed_row *row)
{
    const char *first_digit = word + (*word == '+');
    const char *at = first_digit;
    long long index = 0;
    for (; is_digit(*at); at++)
        index = index > INT_MAX ? index : index * 10 + (*at - '0');
    row->at = word;
    if (at == first_digit || *at != ':') {
        if (strncmp(word, "qid:", 4) == 0) /* a query number, for ranking programs */
            return word_end(word);
        row->fault = why_no_remark(word, line, row);
        return NULL;
    }
    const char *value = skip_blanks(at + 1);
    double number = 0;
    const char *stop = parse_number(value, &number);
    if (index > INT_MAX)
        row->fault = "index too large";
    else if (stop == value || !ends_word(*stop) || !isfinite(number))
        row->fault = why_no_value(value, stop, number);
    else
        row->entries[row->count++] = (struct entry){(int)index, number};
    return row->fault ? NULL : stop;
}

static int by_index(const void *a, const void *b)
{
    int first = ((const struct entry *)a)->index;
    int second = ((const struct entry *)b)->index;
    return (first > second) - (first < second);
}

/* The first entry whose index is not above the one before, or `count`. */
static size_t first_out_of_order(const struct entry *entries, size_t count)
{
    size_t i = smaller(1, count);
    while (i < count && entries[i].index > entries[i - 1].index)
        i++;
    return i;
}

static void sort_entries(struct parsed_row *row)
{
    if (first_out_of_order(row->entries, row->count) == row->count)
        return;
    qsort(row->entries, row->count, sizeof *row->entries, by_index);
    size_t repeat = first_out_of_order(row->entries, row->count);
    if (repeat < row->count) {
        row->fault = "repeated";
        row->at = NULL;
        row->repeated_index = row->entries[repeat].index;
    }
}

void parse_row(struct line line, struct parsed_row *row)
{
    const char *at = line.start;
    row->count = 0;
    row->fault = NULL;
    for (size_t i = 0; i < row->number_count; i++) {
        row->at = skip_blanks(at);
        at = parse_number(row->at, &row->numbers[i]);
        if (at == row->at || !ends_word(*at)) {
            row->fault = why_no_label(row->at, at, row->number_count);
            return;
        }
    }
    while (at && !ends_row(*(at = skip_blanks(at))))
        at = parse_pair(at, line, row);
    if (!row->fault)
        sort_entries(row);
}

bool fail_at_word(csvm_context *context, const char *file, struct line line, const char *at,
                  const char *cause)
{
    if (!is_plain_text(line.start, line.end))
        return fail_at_line(context, file, line.number,
                            "not plain text; unpack it, or save it as ASCII or UTF-8");
    size_t length = (size_t)(word_end(at) - at);
    if (memmem(at, length, "\xC2\xA0", 2))
        cause = "a non-breaking space; use an ordinary one";
    if (length == 0)
        return fail_at_line(context, file, line.number, "%s", cause);
    return fail_at_line(context, file, line.number, "'%.*s%s': %s",
                        (int)smaller(length, LONGEST_QUOTE), at,
                        length > LONGEST_QUOTE ? "..." : "", cause);
}

bool fail_at_parsed_row(csvm_context *context, const char *file, struct line line,
                        const struct parsed_row *row)
{
    if (row->at)
        return fail_at_word(context, file, line, row->at, row->fault);
    return fail_at_line(context, file, line.number, "index %d %s", row->repeated_index, row->fault);
}

void add_pairs(struct text *text, struct row row)
{
    char *at = text_reserve(text, row.count * 2 * NUMBER_SIZE);
    if (!at)
        return;
    for (size_t i = 0; i < row.count; i++) {
        *at++ = ' ';
        at = write_integer(at, (unsigned)row.entries[i].index);
        *at++ = ':';
        at = write_exact(at, row.entries[i].value);
    }
    text_end_at(text, at);
}
