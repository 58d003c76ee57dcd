/* The fields of a table: their words, their codes for a gap, and their faults. */
#include <string.h>

#include "base/number.h"
#include "table/table.h"

bool table_reserve_fields(struct table *table, size_t most)
{
    table->fields = pool_take(table->context, &table->storage, most, sizeof *table->fields);
    table->field_at =
        pool_take_zeroed(table->context, &table->storage, table->names.count, sizeof(void *));
    return context_ok(table->context);
}

static bool learn_gaps(struct table *table, struct field *field)
{
    static const char *const USUAL[] = {"NA", "NaN"};
    csvm_context *context = table->context;
    struct words codes = field->column.missing;
    /* One of the user's own words is never a gap unless they say so. */
    for (size_t i = 0; i < sizeof USUAL / sizeof *USUAL; i++)
        if (dictionary_find(context, &field->dictionary, USUAL[i]) == NO_WORD)
            dictionary_alias(context, &field->dictionary, USUAL[i], GAP_WORD);
    field->missing_numbers = pool_take(context, &table->storage, codes.count, sizeof(double));
    for (size_t i = 0; i < codes.count && context_ok(context); i++) {
        double *number = &field->missing_numbers[field->missing_count];
        field->missing_count += *parse_number(codes.items[i], number) == '\0' && *codes.items[i];
        dictionary_alias(context, &field->dictionary, codes.items[i], GAP_WORD);
    }
    return context_ok(context);
}

struct field *table_add_field(struct table *table, size_t position, struct column column,
                              size_t most_words)
{
    struct field *field = &table->fields[table->field_count++];
    *field = (struct field){column, position, table->field_at[position], .most_words = most_words};
    table->field_at[position] = field;
    return dictionary_load(table->context, &field->dictionary, column.words) &&
                   learn_gaps(table, field)
               ? field
               : NULL;
}

union cell field_word(struct table *table, struct field *field, const char *word, size_t line)
{
    struct dictionary *dictionary = &field->dictionary;
    uint32_t number = dictionary_find(table->context, dictionary, word);
    if (number == NO_WORD && !field->stranger.word)
        field->stranger =
            (struct stranger){pool_string(table->context, &table->storage, word), line};
    if (number == NO_WORD && dictionary->words.count < field->most_words)
        number = dictionary_add(table->context, dictionary, word);
    if (number == GAP_WORD)
        return gap_cell();
    field->longest = larger(field->longest, strlen(word));
    return word_cell(number == NO_WORD ? UNKNOWN_WORD : number);
}

bool field_spell_numbers(struct table *table, struct field *field)
{
    for (size_t row = 0; row < table->rows; row++) {
        union cell *cell = table_cell(table, row, field);
        char word[NUMBER_SIZE];
        if (!isnan(cell->number)) {
            *write_exact(word, cell->number) = '\0';
            *cell = field_word(table, field, word, table->lines[row]);
        }
    }
    return context_ok(table->context);
}

bool field_check_marks(const struct table *table, const struct field *field)
{
    size_t point = field->first_marks[POINT];
    size_t plain = field->first_marks[COMMA];
    size_t doubtful = field->first_marks[COMMA_AND_THREE_DIGITS];
    size_t comma = plain && doubtful ? smaller(plain, doubtful) : plain + doubtful;
    if (comma && point)
        return fail_at_cell(table, field, larger(comma, point),
                            "numbers have both commas (line %zu) and points (line %zu), so one may "
                            "mark thousands; save them without separators",
                            comma, point);
    if (doubtful && !plain && *table->separator == '\t')
        return fail_at_cell(table, field, doubtful,
                            "every comma has three digits after it, so it may mark thousands or "
                            "decimals; save the numbers with decimal points and no separators");
    return true;
}

bool fail_at_cell(const struct table *table, const struct field *field, size_t line,
                  const char *format, ...)
{
    char cause[MESSAGE_SIZE];
    va_list details;
    va_start(details, format);
    portable_vformat(cause, sizeof cause, format, details);
    va_end(details);
    return fail_at_line(table->context, table->source->name, line, "column %zu, '%.60s': %s",
                        field->position + 1, field->column.name, cause);
}

bool refuse_stranger(const struct table *table, const struct field *field)
{
    const char *word = field->stranger.word ? field->stranger.word : "";
    return fail_at_cell(table, field, field->stranger.line,
                        "'%.60s' is not %s; if it means no value, give --missing '%.60s=%.60s'",
                        word, field->column.words.count ? "a word of its ring" : "a number",
                        field->column.name, word);
}
