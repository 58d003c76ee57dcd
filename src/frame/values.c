#include "frame/values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "data/extremes.h"
#include "data/presets.h"
#include "frame/cell.h"

static bool add_spelling(csvm_context *context, struct lexicon *words, const char *word,
                         uint32_t number)
{
    char joined[NUMBER_SIZE]; /* "North-northeast" is also written as one word, or as two */
    size_t length = strcspn(word, "-");
    portable_format(joined, sizeof joined, "%.*s%s", (int)length, word,
                    word + length + (word[length] != '\0'));
    return lexicon_add(context, words, word, number) && lexicon_add(context, words, joined, number);
}

bool decoder_open(csvm_context *context, struct decoder *decoder, const struct column *column)
{
    *decoder = (struct decoder){column};
    struct words words = column->words;
    const csvm_preset *preset = preset_with(words.items, words.count);
    for (uint32_t i = 0; i < words.count && context_ok(context); i++) {
        if (dictionary_find(context, &decoder->words.exact, words.items[i]) != NO_WORD)
            return fail(context, CSVM_BAD_OPTION, "'%s' is listed twice", words.items[i]);
        lexicon_add(context, &decoder->words, preset ? preset->words[i] : words.items[i], i);
        if (preset)
            add_spelling(context, &decoder->words, preset->long_words[i], i);
    }
    /* A cell that is a number has lost its spelling, and is looked up in the shortest. */
    for (uint32_t i = 0; i < words.count && context_ok(context); i++) {
        char text[NUMBER_SIZE];
        double number = cell_number(words.items[i], strlen(words.items[i]));
        if (!isnan(number))
            dictionary_add(context, &decoder->words.exact, spell_number(number, text), i);
    }
    for (size_t i = 0; i < column->missing.count && context_ok(context); i++)
        decoder_add_code(context, decoder, column->missing.items[i]);
    return context_ok(context);
}

bool decoder_add_code(csvm_context *context, struct decoder *decoder, const char *code)
{
    double number = cell_number(code, strlen(code));
    if (isnan(number))
        return lexicon_add(context, &decoder->codes, code, 0);
    double *numbers =
        resize(context, decoder->code_numbers, decoder->code_count + 1, sizeof *numbers);
    if (numbers) {
        numbers[decoder->code_count++] = number;
        decoder->code_numbers = numbers;
    }
    return numbers != NULL;
}

void decoder_close(struct decoder *decoder)
{
    lexicon_free(&decoder->words);
    lexicon_free(&decoder->codes);
    free(decoder->code_numbers);
}

static double decode_number(csvm_context *context, struct decoder *decoder, double number)
{
    for (size_t i = 0; i < decoder->code_count; i++)
        if (number == decoder->code_numbers[i])
            return NAN;
    if (!isfinite(number) || decoder->column->words.count == 0)
        return isfinite(number) ? number : NAN;
    char text[NUMBER_SIZE];
    uint32_t found = dictionary_find(context, &decoder->words.exact, spell_number(number, text));
    return found < AMBIGUOUS ? column_value(decoder->column, found) : UNKNOWN;
}

/* A clock's first part is in the period's own unit, unless the period is finer than minutes. */
static double clock_angle(double hours, double period)
{
    return period > 60 ? hours * period / 24 : hours;
}

double decode_word(csvm_context *context, struct decoder *decoder, const struct word *word)
{
    const struct column *column = decoder->column;
    if (!isnan(word->number))
        return decode_number(context, decoder, word->number);
    if (lexicon_find(context, &decoder->codes, word->text) != NO_WORD)
        return NAN;
    uint32_t found = lexicon_find(context, &decoder->words, word->text);
    if (found < AMBIGUOUS)
        return column_value(column, found);
    if (column->period > 0 && column->words.count == 0 && !isnan(cell_clock(word->text)))
        return clock_angle(cell_clock(word->text), column->period);
    if (decoder->is_format_1 && column_is_text(column))
        return !*word->text || strcasecmp(word->text, "NA") == 0 ||
                       strcasecmp(word->text, "NaN") == 0
                   ? NAN
                   : UNKNOWN;
    return (column_is_text(column) ? is_gap_word : is_code_word)(word->text) ? NAN : UNKNOWN;
}

static bool are_values(const struct decoder *decoder, const struct frame_column *cells,
                       struct selection selection)
{
    if (selection.rows ||
        cells->word_count + decoder->code_count + decoder->column->words.count > 0)
        return false;
    int infinite = 0;
    for (size_t row = 0; row < selection.count; row++)
        infinite |= fabs(cells->cells[row]) == INFINITY;
    return !infinite;
}

const double *decode_cells(csvm_context *context, struct pool *pool, struct decoder *decoder,
                           const struct frame_column *cells, struct selection selection)
{
    if (are_values(decoder, cells, selection))
        return cells->cells;
    double *values = pool_take(context, pool, selection.count, sizeof *values);
    double *meanings = allocate(context, cells->word_count, sizeof *meanings);
    for (size_t i = 0; meanings && i < cells->word_count; i++)
        meanings[i] = decode_word(context, decoder, &cells->words[i]);
    for (size_t at = 0; values && meanings && at < selection.count; at++) {
        double cell = cells->cells[selected(selection, at)];
        values[at] = word_in(cell) < cells->word_count ? meanings[word_in(cell)]
                                                       : decode_number(context, decoder, cell);
    }
    free(meanings);
    return context_ok(context) ? values : NULL;
}

bool is_number_code(double number, double least, double greatest, bool is_repeated)
{
    /* One such number may be the end of a heavy tail, so it has to stand further off. */
    double distance = fmax(number - greatest, least - number);
    bool is_far =
        distance > (is_repeated ? 1 : 4) * (greatest - least) && distance > fabs(number) / 4;
    return (is_far || (number < 0 && least >= 0)) && looks_like_code(number);
}

void explain_unknown_words(csvm_context *context, const struct column *column, struct words words,
                           struct text *text)
{
    struct text codes = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *quote = strchr(words.items[i], ',') ? "\"" : "";
        text_format(&codes, "%s%s%.60s%s", i > 0 ? "," : "", quote, words.items[i], quote);
    }
    if (text_check(context, &codes))
        text_format(text, "'%.60s' is not %s; give %s if it means no value", words.items[0],
                    column->words.count > 0 ? "a word of its ring" : "a number",
                    spelled(context, "missing", column->name, codes.bytes).text);
    text_free(&codes);
}
