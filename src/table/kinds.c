#include "table/kinds.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "data/presets.h"
#include "model/types.h"
#include "table/plan.h"

/* With fewer rows, a column that counts up or never repeats may do so by chance. */
enum { FEWEST_IDENTIFIERS = 10 };

struct census {
    size_t numbers, words;
    bool has_unknown, is_whole, rises;
    double first, last; /* of the numbers */
};

static struct census take_census(const struct table *table, const struct field *field)
{
    struct census census = {.is_whole = true, .rises = true};
    for (size_t row = 0; row < table->rows; row++) {
        union cell cell = *table_cell(table, row, field);
        if (is_word(cell)) {
            census.words++;
            census.has_unknown |= word_in(cell) == UNKNOWN_WORD;
        } else if (!is_gap(cell)) {
            census.rises &= census.numbers == 0 || cell.number > census.last;
            census.is_whole = census.is_whole && cell.number == floor(cell.number);
            census.first = census.numbers++ == 0 ? cell.number : census.first;
            census.last = cell.number;
        }
    }
    return census;
}

size_t count_gaps(const struct table *table, const struct field *field)
{
    size_t gaps = 0;
    for (size_t row = 0; row < table->rows; row++)
        gaps += is_gap(*table_cell(table, row, field));
    return gaps;
}

static size_t distinct_numbers(const struct table *table, const struct field *field)
{
    double *numbers = allocate(table->context, table->rows, sizeof *numbers);
    size_t count = 0;
    size_t distinct = 0;
    for (size_t row = 0; numbers && row < table->rows; row++)
        count += !isnan(numbers[count] = table_cell(table, row, field)->number);
    if (numbers)
        qsort(numbers, count, sizeof *numbers, compare_doubles);
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || numbers[i] != numbers[i - 1];
    free(numbers);
    return distinct;
}

/* Weather tables write calm as 0, north as 360 and unknown as 999. */
static bool check_angles(const struct table *table, const struct field *field)
{
    const struct column *column = &field->column;
    bool has_zero = false;
    bool has_period = false;
    for (size_t row = 0; row < table->rows && !column->wraps; row++) {
        double angle = table_cell(table, row, field)->number;
        has_zero |= angle == 0;
        has_period |= angle == column->period;
        if (is_beyond_period(column, column->period, angle))
            return fail_at_cell(table, field, table->lines[row],
                                "%.15g is beyond the period of %.15g; give --missing '%.60s=%.15g' "
                                "if it is a code, or --wrap if all are real directions",
                                angle, column->period, column->name, angle);
        if (has_zero && has_period)
            return fail_at_cell(table, field, table->lines[row],
                                "it holds both 0 and %.15g; give --missing '%.60s=0' if 0 means "
                                "calm, or --wrap if all are real directions",
                                column->period, column->name);
    }
    return true;
}

/* For a field whose words, if any, were given. */
static bool settle_known(struct table *table, struct field *field)
{
    if (field->column.words.count > 0 && !field_spell_numbers(table, field))
        return false;
    if (field->stranger.word)
        return refuse_stranger(table, field);
    return field_check_marks(table, field) &&
           (field->column.period == 0 || check_angles(table, field));
}

/* A few numbers among words are words. A few words among numbers are faults. */
static bool settle_mixture(struct table *table, struct field *field, struct census census)
{
    if (census.numbers == 0)
        return true;
    return census.has_unknown || distinct_numbers(table, field) < field->dictionary.words.count
               ? field_spell_numbers(table, field)
               : refuse_stranger(table, field);
}

/* A table that says "January" gets that back, and not "Jan". */
static void follow_spelling(struct field *field)
{
    struct words *words = &field->column.words;
    const csvm_preset *preset = preset_with(words->items, words->count);
    if (preset && preset->long_words && field->longest > strlen("Jan"))
        words->items = (const char **)preset->long_words;
}

bool settle_label(struct table *table, struct field *field)
{
    struct census census = take_census(table, field);
    if (census.numbers + census.words == 0)
        return fail_at_cell(table, field, table->header_line, "no row has a label");
    follow_spelling(field);
    if (field->most_words == 0 || census.words == 0)
        return settle_known(table, field);
    if (!settle_mixture(table, field, census))
        return false;
    field->column.words = field->dictionary.words;
    return !take_census(table, field).has_unknown ||
           fail_at_cell(table, field, table->header_line, "more than %d classes", MOST_CLASSES);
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

/* Whole numbers that count the rows, or that never repeat under a name such as "id". */
static bool is_counter(const struct table *table, const struct field *field, struct census census)
{
    if (!census.is_whole || census.numbers < FEWEST_IDENTIFIERS)
        return false;
    if (census.rises && census.last - census.first < (double)table->rows)
        return true;
    return has_identifier_name(field->column.name) &&
           distinct_numbers(table, field) == census.numbers;
}

static bool settle_text(struct table *table, struct field *field, bool is_asked_for,
                        enum kind *kind)
{
    struct census census = take_census(table, field);
    const char *first = field->stranger.word;
    bool is_date = looks_like_date(first);
    if (!settle_mixture(table, field, census))
        return false;
    census = take_census(table, field);
    size_t distinct = field->dictionary.words.count;
    bool hardly_repeats =
        census.has_unknown || (distinct >= FEWEST_IDENTIFIERS && 4 * distinct > 3 * census.words);
    /* Neither dropping a column of amounts, nor making indicators of it, is what anyone means. */
    if (looks_like_amount(first) && distinct >= FEWEST_IDENTIFIERS)
        return fail_at_cell(table, field, field->stranger.line,
                            "'%.60s' is not a plain number; write it with no unit or separators, "
                            "or --ignore the column",
                            first);
    if (is_asked_for && census.has_unknown)
        return fail_at_cell(table, field, field->stranger.line,
                            "more than %d distinct words, such as '%.60s'", MOST_CATEGORIES, first);
    *kind = !is_asked_for && (is_date || hardly_repeats) ? IDENTIFIER : TEXT;
    field->column.words = field->dictionary.words;
    return true;
}

bool settle_feature(struct table *table, struct field *field, bool is_asked_for, enum kind *kind)
{
    struct census census = take_census(table, field);
    if (census.numbers + census.words == 0) {
        *kind = EMPTY;
        return !is_asked_for || fail_at_cell(table, field, table->header_line, "it has no values");
    }
    *kind = field->column.period > 0 ? ANGLES : NUMBERS;
    if (!*field->column.name ||
        (!is_asked_for && census.words == 0 && is_counter(table, field, census))) {
        *kind = IDENTIFIER;
        return context_ok(table->context);
    }
    return *kind == ANGLES || census.words == 0 ? settle_known(table, field)
                                                : settle_text(table, field, is_asked_for, kind);
}
