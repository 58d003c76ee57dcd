#include "frame/kinds.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "data/presets.h"
#include "frame/cell.h"
#include "model/types.h"

/* With fewer rows, a column that counts up or never repeats may do so by chance. */
enum { FEWEST_IDENTIFIERS = 10, MOST_IDLE_CODES = 100 };

static bool decode(struct fitting *fitting)
{
    struct decoder decoder;
    fitting->values = decoder_open(fitting->context, &decoder, &fitting->column)
                          ? decode_cells(fitting->context, fitting->pool, &decoder,
                                         fitting->request->cells, fitting->rows)
                          : NULL;
    decoder_close(&decoder);
    return fitting->values != NULL;
}

static struct text *doubt_at(struct fitting *fitting, size_t at)
{
    return add_doubt(fitting->findings, fitting->request->cells, fitting_line(fitting, at));
}

static bool is_open(const struct fitting *fitting)
{
    return fitting->request->column.period == 0 && fitting->request->column.words.count == 0 &&
           !(fitting->is_label && fitting->plan->options->ring.size > 0);
}

/* "1,234.5", "1 234" and the like. */
static bool is_grouped(const char *word)
{
    const char *mark = strpbrk(word, ".,' ");
    return mark && mark > word && strspn(mark + 1, "0123456789") == 3 &&
           !word[strspn(word, "+-0123456789.,' ")];
}

static void doubt_words(struct fitting *fitting, struct words unknown, size_t first)
{
    csvm_context *context = fitting->context;
    const char *name = fitting->column.name;
    const char *word = unknown.items[0];
    struct text *text = doubt_at(fitting, first);
    if (!text)
        return;
    if (fitting->column.words.count == 0 && is_grouped(word)) {
        text_format(text,
                    "'%.60s' is not a plain number; to read its marks for thousands, give %s if "
                    "decimals would follow a point, or %s if a comma",
                    word, spelled(context, "decimal", NULL, ".").text,
                    spelled(context, "decimal", NULL, ",").text);
        return;
    }
    if (fitting->column.words.count == 0 && looks_like_amount(word) &&
        unknown.count == MOST_NAMED_WORDS)
        text_format(text, "'%.60s' is not a plain number; write it with no unit or separators",
                    word);
    else
        explain_unknown_words(context, &fitting->column, unknown, text);
    if (is_open(fitting))
        text_format(text, ", or %s if the column holds categories",
                    spelled(context, "words", NULL, name).text);
    else if (fitting->is_label && fitting->column.words.count == 0 && unknown.count > 2)
        text_format(text, ", or list the directions with %s if they are words",
                    spelled(context, "ring", NULL, NULL).text);
    if (!fitting->is_label)
        text_format(text, ", or %s to leave it out", spelled(context, "ignore", NULL, name).text);
}

/* Among numbers or the words of a ring, any other word is a code or a doubt. Both become gaps. */
static bool settle_strange_words(struct fitting *fitting, const struct census *census)
{
    const char *items[MOST_NAMED_WORDS];
    struct words unknown = {items, 0};
    size_t first = 0;
    for (const struct spelling *word = census->spellings; word < census->spellings + census->count;
         word++) {
        double value = fitting->values[word->first];
        if (value == UNKNOWN && unknown.count == 0)
            first = word->first;
        if (value == UNKNOWN && unknown.count < MOST_NAMED_WORDS)
            items[unknown.count++] = word->text;
        if (isnan(value))
            list_add(&fitting->findings->lists[WORD_CODES], "%.20s in %.60s (%zu)", word->text,
                     fitting->column.name, word->count);
    }
    if (unknown.count > 0)
        doubt_words(fitting, unknown, first);
    /* Values that came from words are a copy of the cells, and so may be written. */
    for (size_t at = 0; census->count > 0 && at < fitting->rows.count; at++) {
        if (fitting->values[at] == UNKNOWN && unknown.count == 0) {
            char room[NUMBER_SIZE];
            items[unknown.count++] =
                frame_text(fitting->request->cells, selected(fitting->rows, at), room);
            doubt_words(fitting, unknown, at);
        }
        if (fitting->values[at] == UNKNOWN)
            ((double *)fitting->values)[at] = NAN;
    }
    return context_ok(fitting->context);
}

/* A ring with no period looks like text to a decoder, so its codes have to be listed. A table that
 * says "January" gets that back, and not "Jan". */
static bool suit_ring(struct fitting *fitting, const struct census *census)
{
    struct column *column = &fitting->column;
    const csvm_preset *preset = preset_with(column->words.items, column->words.count);
    struct decoder decoder;
    size_t long_words = 0;
    bool ok = decoder_open(fitting->context, &decoder, column);
    for (const struct spelling *word = census->spellings;
         ok && word < census->spellings + census->count; word++) {
        bool is_known = lexicon_find(fitting->context, &decoder.words, word->text) != NO_WORD;
        long_words += is_known && strlen(word->text) > strlen("Jan") ? word->count : 0;
        if (!is_known && column->period == 0 && is_code_word(word->text))
            ok = words_add(fitting->context, fitting->pool, &column->missing, word->text);
    }
    decoder_close(&decoder);
    /* Some services spell out only the four main points. */
    if (preset && fitting->is_label && 2 * long_words > census->words)
        column->words.items = (const char **)preset->long_words;
    return ok;
}

/* Whatever trains also predicts, so a word in a row that training leaves out is no fault later. */
static bool forgive_idle_words(struct fitting *fitting)
{
    const struct frame_column *cells = fitting->request->cells;
    struct decoder decoder;
    bool ok = decoder_open(fitting->context, &decoder, &fitting->column);
    for (size_t i = 0; ok && fitting->rows.rows && i < cells->word_count &&
                       fitting->column.missing.count < MOST_IDLE_CODES;
         i++)
        if (decode_word(fitting->context, &decoder, &cells->words[i]) == UNKNOWN)
            ok = words_add(fitting->context, fitting->pool, &fitting->column.missing,
                           cells->words[i].text);
    decoder_close(&decoder);
    return ok;
}

static bool fit_measurements(struct fitting *fitting, const struct census *census)
{
    struct column *column = &fitting->column;
    const struct frame_column *cells = fitting->request->cells;
    fitting->kind = column->period > 0 ? ANGLES : NUMBERS;
    struct text *text =
        cells->doubt ? add_doubt(fitting->findings, cells, cells->doubt_line) : NULL;
    if (text)
        text_add(text, cells->doubt);
    if (column->words.count > 0)
        return suit_ring(fitting, census) && decode(fitting) &&
               settle_strange_words(fitting, census);
    if (!decode(fitting) || !settle_strange_words(fitting, census) || !forgive_idle_words(fitting))
        return false;
    /* A clock's 00:00 is no calm, even beside 24:00. */
    column->wraps |= column->period > 0 && (census->numbers == 0 || cells->is_time);
    return column->period > 0 ? fit_angles(fitting) : fit_numbers(fitting);
}

static bool has_identifier_name(const char *name)
{
    static const char *const NAMES[] = {"id",  "no",   "no.",  "nr",        "#",          "index",
                                        "row", "date", "time", "timestamp", "unnamed: 0", NULL};
    for (const char *const *usual = NAMES; *usual; usual++)
        if (strcasecmp(name, *usual) == 0)
            return true;
    const char *end = name + strlen(name);
    return end - name > 3 && strchr("_ .", end[-3]) && strcasecmp(end - 2, "id") == 0;
}

static size_t distinct_numbers(const struct fitting *fitting)
{
    double *numbers = allocate(fitting->context, fitting->rows.count, sizeof *numbers);
    size_t count = 0;
    size_t distinct = 0;
    for (size_t at = 0; numbers && at < fitting->rows.count; at++)
        count += !isnan(numbers[count] =
                            frame_number(fitting->request->cells, selected(fitting->rows, at)));
    if (numbers)
        qsort(numbers, count, sizeof *numbers, compare_doubles);
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || numbers[i] != numbers[i - 1];
    free(numbers);
    return distinct;
}

/* Whole numbers that count the rows, or that never repeat under a name such as "id". */
static bool is_counter(const struct fitting *fitting)
{
    bool is_named = has_identifier_name(fitting->column.name);
    bool rises = true;
    size_t count = 0;
    double first = 0;
    double last = 0;
    for (size_t at = 0; at < fitting->rows.count; at++) {
        double number = frame_number(fitting->request->cells, selected(fitting->rows, at));
        if (isnan(number))
            continue;
        rises &= count == 0 || number > last;
        if (number != floor(number) || !(rises || is_named))
            return false;
        first = count++ == 0 ? number : first;
        last = number;
    }
    return count >= FEWEST_IDENTIFIERS &&
           ((rises && last - first < (double)fitting->plan->frame->rows) ||
            (is_named && distinct_numbers(fitting) == count));
}

/* A few numbers among words are words, and so are flags that are mostly letters. */
static bool holds_text(const struct fitting *fitting, const struct census *census)
{
    size_t spellings = 0;
    size_t cells = 0;
    for (const struct spelling *word = census->spellings; word < census->spellings + census->count;
         word++) {
        spellings += !is_code_word(word->text);
        cells += is_code_word(word->text) ? 0 : word->count;
    }
    if (census->numbers == 0) /* but not if every cell is the one code */
        return census->count > 1 || spellings == 1 ||
               (census->count == 1 && census->words < fitting->rows.count);
    if (spellings == 0)
        return false;
    size_t numbers = census->overflows ? 0 : distinct_numbers(fitting);
    return numbers < spellings || (numbers <= FEWEST_IDENTIFIERS && cells >= census->numbers);
}

static bool is_identifier(const struct census *census)
{
    return census->overflows || looks_like_date(census->spellings->text) ||
           (census->count >= FEWEST_IDENTIFIERS && 4 * census->count > 3 * census->words);
}

/* Neither dropping a column of amounts, nor making indicators of it, is what anyone means. */
static bool holds_amounts(const struct fitting *fitting, const struct census *census)
{
    return !fitting->is_label && census->count >= FEWEST_IDENTIFIERS &&
           looks_like_amount(census->spellings->text);
}

static bool fit_text(struct fitting *fitting, struct census *census)
{
    if (census->numbers > 0 && !take_census(fitting, true, census))
        return false;
    fitting->kind = census->count == 0 ? EMPTY
                    : !fitting->is_label && fitting->request->use == UNSAID && is_identifier(census)
                        ? IDENTIFIER
                        : TEXT;
    if (fitting->kind != TEXT)
        return true;
    size_t most = fitting->is_label ? MOST_CLASSES : MOST_CATEGORIES;
    if (census->overflows || census->count > most)
        return fail_in_column(fitting->context, fitting->plan->frame, fitting->request->cells,
                              fitting_line(fitting, 0), "more than %zu %s, such as '%.60s'", most,
                              fitting->is_label ? "classes" : "distinct words",
                              census->spellings->text);
    if (!fitting->is_label)
        fitting->column.blank = census->words < fitting->rows.count ? BLANK_IS_USUAL : BLANK_IS_GAP;
    return choose_words(fitting, census) && decode(fitting);
}

/* Timestamps are too many to be worth a census. */
static bool holds_dates(const struct fitting *fitting)
{
    const struct frame_column *cells = fitting->request->cells;
    const struct word *first = frame_word(cells, selected(fitting->rows, 0));
    return cells->is_time || (first && 2 * cells->word_count > fitting->rows.count &&
                              isnan(first->number) && looks_like_date(first->text) &&
                              frame_word(cells, selected(fitting->rows, fitting->rows.count - 1)));
}

bool fit_column(struct fitting *fitting)
{
    const struct request *request = fitting->request;
    bool may_be_left = !fitting->is_label && request->use == UNSAID;
    bool has_ring = request->column.words.count > 0;
    struct spelling none;
    struct census census = {&none, .numbers = fitting->rows.count};
    fitting->column = request->column;
    fitting->kind = IDENTIFIER;
    if (may_be_left && holds_dates(fitting))
        return true;
    if ((request->cells->word_count > 0 || has_ring || !*request->cells->name) &&
        !take_census(fitting, has_ring, &census))
        return false;
    if (!*request->cells->name || (may_be_left && census.words == 0 && is_counter(fitting))) {
        fitting->kind = census.words + census.numbers > 0 ? IDENTIFIER : EMPTY;
        return context_ok(fitting->context);
    }
    bool is_text =
        is_open(fitting) &&
        (request->is_words || (holds_text(fitting, &census) && !holds_amounts(fitting, &census)));
    return is_text ? fit_text(fitting, &census) : fit_measurements(fitting, &census);
}
