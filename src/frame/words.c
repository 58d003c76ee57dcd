/* The rules for words: which a column has, and which are slips for another. */
#include <stdlib.h>

#include "frame/cell.h"
#include "frame/kinds.h"

/* A spelling is a slip if another is this many times as common, or the second if it comes once. */
enum { SLIP_RATIO = 20, SINGLE_SLIP_RATIO = 5 };

struct counting {
    struct fitting *fitting;
    struct census *census;
    struct decoder codes;      /* for a column of numbers that has only the user's codes */
    struct dictionary numbers; /* of the spellings */
};

static const uint32_t UNSEEN = UINT32_MAX - 2, IS_NUMBER = UINT32_MAX - 3, IS_GAP = UINT32_MAX - 4;

/* The number of a spelling, or NO_WORD if there is no room for it. */
static uint32_t spelling_of(struct counting *counting, const char *text, size_t at)
{
    struct fitting *fitting = counting->fitting;
    struct census *census = counting->census;
    if (census->overflows)
        return NO_WORD;
    uint32_t number =
        dictionary_add(fitting->context, &counting->numbers, text, (uint32_t)census->count);
    if (number != census->count)
        return number;
    census->overflows = census->count == MOST_CATEGORIES;
    text = census->overflows ? NULL : pool_string(fitting->context, fitting->pool, text);
    if (text)
        census->spellings[census->count++] = (struct spelling){text, 0, at};
    return text ? number : NO_WORD;
}

static uint32_t classify(struct counting *counting, const struct word *word, bool spells_numbers,
                         size_t at)
{
    csvm_context *context = counting->fitting->context;
    if (isnan(word->number))
        return is_gap_word(word->text) ||
                       lexicon_find(context, &counting->codes.codes, word->text) != NO_WORD
                   ? IS_GAP
                   : spelling_of(counting, word->text, at);
    if (isnan(decode_word(context, &counting->codes, word)))
        return IS_GAP;
    if (!spells_numbers)
        return IS_NUMBER;
    char text[NUMBER_SIZE];
    return spelling_of(counting, spell_number(word->number, text), at);
}

static void count_cells(struct counting *counting, uint32_t *classes, bool spells_numbers)
{
    const struct frame_column *cells = counting->fitting->request->cells;
    struct selection rows = counting->fitting->rows;
    struct census *census = counting->census;
    for (size_t i = 0; i < cells->word_count; i++)
        classes[i] = UNSEEN;
    for (size_t at = 0; at < rows.count; at++) {
        double cell = cells->cells[selected(rows, at)];
        size_t word = word_in(cell);
        uint32_t class = IS_GAP;
        if (word < cells->word_count && classes[word] == UNSEEN)
            classes[word] = classify(counting, &cells->words[word], spells_numbers, at);
        if (word < cells->word_count)
            class = classes[word];
        else if (isfinite(cell) && !spells_numbers && counting->codes.code_count == 0)
            class = IS_NUMBER;
        else if (isfinite(cell))
            class = classify(counting, &(struct word){.number = cell}, spells_numbers, at);
        census->numbers += class == IS_NUMBER;
        census->words += class != IS_NUMBER && class != IS_GAP;
        if (class < census->count)
            census->spellings[class].count++;
    }
}

bool take_census(struct fitting *fitting, bool spells_numbers, struct census *census)
{
    csvm_context *context = fitting->context;
    size_t word_count = fitting->request->cells->word_count;
    size_t most = smaller(spells_numbers ? fitting->rows.count : word_count, MOST_CATEGORIES);
    *census = (struct census){pool_take(context, fitting->pool, most, sizeof *census->spellings)};
    struct column codes = {.missing = fitting->column.missing};
    struct counting counting = {fitting, census};
    uint32_t *classes = allocate(context, word_count, sizeof *classes);
    if (decoder_open(context, &counting.codes, &codes))
        count_cells(&counting, classes, spells_numbers);
    free(classes);
    decoder_close(&counting.codes);
    dictionary_free(&counting.numbers);
    return context_ok(context);
}

/* The spellings that differ only in case, blanks or Unicode form. */
struct family {
    const struct spelling *commonest;
    bool is_split; /* some other spelling is too common to be a slip */
};

static bool is_slip(const struct spelling *spelling, const struct spelling *commonest)
{
    return spelling->count * (spelling->count == 1 ? SINGLE_SLIP_RATIO : SLIP_RATIO) <=
           commonest->count;
}

/* Gives each spelling the number of its family, which is that of the family's first spelling. */
static bool find_families(struct fitting *fitting, const struct census *census, uint32_t *numbers,
                          struct family *families)
{
    struct dictionary folded = {.folds = true};
    for (uint32_t i = 0; i < census->count; i++) {
        if ((numbers[i] = dictionary_add(fitting->context, &folded, census->spellings[i].text,
                                         i)) == NO_WORD)
            break;
        struct family *family = &families[numbers[i]];
        if (!family->commonest || census->spellings[i].count > family->commonest->count)
            family->commonest = &census->spellings[i];
    }
    dictionary_free(&folded);
    for (size_t i = 0; i < census->count && context_ok(fitting->context); i++) {
        struct family *family = &families[numbers[i]];
        family->is_split |=
            &census->spellings[i] != family->commonest &&
            (fitting->column.is_real || !is_slip(&census->spellings[i], family->commonest));
    }
    return context_ok(fitting->context);
}

/* A slip needs no place among the words, since they are also found in any other spelling. */
bool choose_words(struct fitting *fitting, const struct census *census)
{
    csvm_context *context = fitting->context;
    struct column *column = &fitting->column;
    uint32_t *numbers = allocate(context, census->count, sizeof *numbers);
    struct family *families = allocate(context, census->count, sizeof *families);
    bool ok = numbers && families && find_families(fitting, census, numbers, families);
    for (size_t i = 0; ok && i < census->count; i++) {
        const char *text = census->spellings[i].text;
        struct family family = families[numbers[i]];
        if (text != family.commonest->text && !column->is_real)
            list_add(&fitting->findings->lists[family.is_split ? LOOKALIKES : SLIPS],
                     "'%.40s' %s '%.40s' in %.40s", text, family.is_split ? "and" : "for",
                     family.commonest->text, column->name);
        if (family.is_split || numbers[i] == i)
            ok = words_add(context, fitting->pool, &column->words,
                           family.is_split ? text : family.commonest->text);
    }
    free(numbers);
    free(families);
    return ok;
}
