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

void add_column_line(struct text *text, const char *key, const struct column *column)
{
    text_add(text, key);
    add_quoted(text, column->name);
    if (column->period > 0) {
        text_add(text, " period ");
        text_add_number(text, column->period);
    }
    if (column->wraps)
        text_add(text, " wraps");
    add_words(text, " words", column->words);
    add_words(text, " missing", column->missing);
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

static bool take_period(struct parser *parser, double *period)
{
    if (parse_number(parser->word, period) != word_end(parser->word) || !is_period(*period))
        return refuse(parser, "not a period");
    parser->word = word_after(parser->word);
    return true;
}

bool parse_column(csvm_context *context, struct pool *pool, const char *file, struct line line,
                  const char *at, struct column *column)
{
    struct parser parser = {context, pool, file, line, skip_blanks(at)};
    *column = (struct column){0};
    if (!take_quoted(&parser, &column->name) ||
        (take_key(&parser, "period") && !take_period(&parser, &column->period)))
        return false;
    column->wraps = take_key(&parser, "wraps");
    return (!take_key(&parser, "words") || take_words(&parser, &column->words)) &&
           (!take_key(&parser, "missing") || take_words(&parser, &column->missing)) &&
           (parser.word == word_end(parser.word) || refuse(&parser, "not a part of a column"));
}
