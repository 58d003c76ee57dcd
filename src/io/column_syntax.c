#include "io/column_syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "io/row_syntax.h"

static void add_quoted(struct text *text, const char *string)
{
    text_add(text, " \"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        text_format(text, *at <= ' ' || strchr("\"#%\x7F", *at) ? "%%%02X" : "%c", *at);
    text_add(text, "\"");
}

static void add_words(struct text *text, const char *key, struct words words)
{
    if (words.count > 0)
        text_add(text, key);
    for (size_t i = 0; i < words.count; i++)
        add_quoted(text, words.items[i]);
}

static void add_string(struct text *text, const char *key, const char *string)
{
    add_words(text, key, (struct words){&string, string != NULL});
}

static void add_number(struct text *text, const char *key, double number)
{
    text_format(text, "%s ", key);
    text_add_number(text, number);
}

static void add_timing(struct text *text, const struct timing *timing)
{
    add_words(text, " ahead", timing->ahead);
    add_number(text, " step", timing->step);
    add_words(text, " time", timing->columns);
    text_add(text, timing->is_plain ? " plain" : "");
    add_string(text, " format", timing->format);
    add_string(text, " by", timing->by);
}

static const char *const BLANKS[] = {
    [BLANK_IS_GAP] = "blank_is_gap", [BLANK_IS_USUAL] = "blank_is_usual"};
static const char *const DERIVATIONS[] = {
    [EARLIER] = "earlier", [CHANGE] = "change", [TIME_OF_DAY] = "time_of_day", [SEASON] = "season"};

void add_column_line(struct text *text, const char *key, const struct column *column)
{
    add_string(text, key, column->name);
    if (column->period > 0)
        add_number(text, " period", column->period);
    text_add(text, column->wraps ? " wraps" : "");
    add_words(text, " words", column->words);
    add_words(text, " missing", column->missing);
    if (column->blank != BLANK_IS_MEAN)
        text_format(text, " %s", BLANKS[column->blank]);
    text_add(text, column->is_real ? " real" : "");
    if (column->has_range) {
        add_number(text, " range", column->least);
        add_number(text, "", column->greatest);
    }
    if (column->derivation != AS_GIVEN)
        text_format(text, " %s", DERIVATIONS[column->derivation]);
    if (column->lag > 0)
        add_number(text, " lag", column->lag);
    add_string(text, " decimal", column->decimal_mark);
    if (column->timing.ahead.count > 0)
        add_timing(text, &column->timing);
    text_add(text, "\n");
}

struct parser {
    csvm_context *context;
    struct pool *pool;
    const char *file;
    struct line line;
    const char *word; /* the next one */
};

static bool refuse(const struct parser *parser, const char *cause)
{
    return fail_at_word(parser->context, parser->file, parser->line, parser->word, cause);
}

static const char *word_after(const char *word)
{
    return skip_blanks(word_end(word));
}

static bool take_key(struct parser *parser, const char *key)
{
    if (word_end(parser->word) - parser->word != (ptrdiff_t)strlen(key) ||
        memcmp(parser->word, key, strlen(key)) != 0)
        return false;
    parser->word = word_after(parser->word);
    return true;
}

static bool take_quoted(struct parser *parser, const char **string)
{
    const char *at = parser->word + 1;
    const char *end = word_end(parser->word) - 1;
    if (end < at || *parser->word != '"' || *end != '"')
        return refuse(parser, "not a quoted name");
    char *to = pool_take(parser->context, parser->pool, (size_t)(end - at) + 1, 1);
    if (!to)
        return false;
    for (*string = to; at < end; to++) {
        bool is_escape =
            *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *to = (char)(is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += is_escape ? 3 : 1;
    }
    *to = '\0';
    parser->word = word_after(parser->word);
    return true;
}

static bool take_words(struct parser *parser, struct words *words)
{
    for (const char *word = parser->word; *word == '"'; word = word_after(word))
        words->count++;
    words->items = pool_take(parser->context, parser->pool, words->count, sizeof *words->items);
    for (size_t i = 0; i < words->count && context_ok(parser->context); i++)
        take_quoted(parser, &words->items[i]);
    return context_ok(parser->context);
}

static bool take_number(struct parser *parser, double *number)
{
    if (parser->word == word_end(parser->word) ||
        parse_number(parser->word, number) != word_end(parser->word) || !isfinite(*number))
        return refuse(parser, "not a finite number");
    parser->word = word_after(parser->word);
    return true;
}

static bool take_span(struct parser *parser, double *span, const char *cause)
{
    return parse_number(parser->word, span) > parser->word && is_period(*span)
               ? take_number(parser, span)
               : refuse(parser, cause);
}

/* The number of the key that is next, from 1, or else 0. */
static int take_choice(struct parser *parser, const char *const *keys, int last)
{
    while (last > 0 && !take_key(parser, keys[last]))
        last--;
    return last;
}

static bool take_timing(struct parser *parser, struct timing *timing)
{
    if (!take_words(parser, &timing->ahead) ||
        (take_key(parser, "step") && !take_span(parser, &timing->step, "not a step")) ||
        (take_key(parser, "time") && !take_words(parser, &timing->columns)))
        return false;
    bool is_whole = timing->step > 0 && timing->columns.count > 0 &&
                    timing->columns.count <= MOST_TIME_COLUMNS && timing->ahead.count > 0;
    for (size_t i = 0; i < timing->ahead.count; i++)
        is_whole &= duration_of(timing->ahead.items[i], timing->step) > 0;
    timing->is_plain = take_key(parser, "plain");
    return (is_whole || refuse(parser, "a forecast needs its horizons, step and time")) &&
           (!take_key(parser, "format") || take_quoted(parser, &timing->format)) &&
           (!take_key(parser, "by") || take_quoted(parser, &timing->by));
}

static bool take_format_2(struct parser *parser, struct column *column)
{
    column->blank = take_choice(parser, BLANKS, BLANK_IS_USUAL);
    column->is_real = take_key(parser, "real");
    column->has_range = take_key(parser, "range");
    if (column->has_range &&
        !(take_number(parser, &column->least) && take_number(parser, &column->greatest)))
        return false;
    column->derivation = take_choice(parser, DERIVATIONS, SEASON);
    return (!take_key(parser, "lag") || take_span(parser, &column->lag, "not a lag")) &&
           (!take_key(parser, "decimal") || take_quoted(parser, &column->decimal_mark)) &&
           (!take_key(parser, "ahead") || take_timing(parser, &column->timing));
}

bool parse_column(csvm_context *context, struct pool *pool, const char *file, struct line line,
                  const char *at, struct column *column)
{
    struct parser parser = {context, pool, file, line, skip_blanks(at)};
    *column = (struct column){0};
    if (!take_quoted(&parser, &column->name) ||
        (take_key(&parser, "period") && !take_span(&parser, &column->period, "not a period")))
        return false;
    column->wraps = take_key(&parser, "wraps");
    return (!take_key(&parser, "words") || take_words(&parser, &column->words)) &&
           (!take_key(&parser, "missing") || take_words(&parser, &column->missing)) &&
           take_format_2(&parser, column) &&
           (parser.word == word_end(parser.word) || refuse(&parser, "not a part of a column"));
}

const char *columns_fault(const struct columns *columns)
{
    for (size_t c = 0; c < columns->count; c++) {
        const struct column *column = &columns->features[c];
        if (column->derivation == AS_GIVEN && c > 0 && column[-1].derivation != AS_GIVEN)
            return "a column comes after those that are derived";
        if (column->derivation != AS_GIVEN && (c == 0 || columns_horizons(columns) == 0))
            return "a derived column needs a forecast, and a column before it";
        if (column->derivation == AS_GIVEN)
            continue;
        size_t source = column->derivation < TIME_OF_DAY ? columns_source(columns, c) : c;
        if (source == columns->count ||
            (column_is_text(column) &&
             (column->derivation != EARLIER || !column_is_text(&columns->features[source]) ||
              column->words.count != columns->features[source].words.count)))
            return "a derived column is unlike any that is given";
    }
    return NULL;
}
