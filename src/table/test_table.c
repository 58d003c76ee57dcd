#include "table/test_table.h"

#include <stdlib.h>

#include "table/expand.h"
#include "table/kinds.h"

/* Cells that a forecast goes on without, and the first of them. */
struct tally {
    size_t count, line;
    const struct field *field;
};

struct test_table {
    struct table table;
    const csvm_model *model;
    struct field *label; /* NULL if the table lacks it */
    struct field **features;
    struct tally unlabelled, gaps, unknown_words, false_angles;
};

static struct field *add_field(struct table *table, struct column column)
{
    size_t position = 0;
    return table_require(table, column.name, &position)
               ? table_add_field(table, position, column, 0)
               : NULL;
}

static bool add_fields(struct test_table *test)
{
    struct table *table = &test->table;
    const struct columns *columns = test->model->columns;
    test->features = pool_take(table->context, &table->storage, columns->count, sizeof(void *));
    bool ok = table_reserve_fields(table, columns->count + 1);
    for (size_t c = 0; ok && c < columns->count; c++)
        ok = (test->features[c] = add_field(table, columns->features[c])) != NULL;
    if (ok && table_position(table, columns->label.name) != NO_POSITION)
        test->label = add_field(table, columns->label);
    return context_ok(table->context);
}

struct test_table *test_table_open(csvm_context *context, struct source *source,
                                   const csvm_model *model, csvm_splitter *split)
{
    if (!is_table(model->columns)) {
        context_record(context, CSVM_BAD_OPTION, "the model was not trained on a table");
        return NULL;
    }
    struct words names = {allocate(context, model->columns->count, sizeof(char *)), 0};
    for (; names.items && names.count < model->columns->count; names.count++)
        names.items[names.count] = model->columns->features[names.count].name;
    struct test_table *test = names.items ? allocate(context, 1, sizeof *test) : NULL;
    if (test)
        test->model = model;
    if (test && !(table_open(context, &test->table, source, split, names, 1) && add_fields(test))) {
        test_table_close(test);
        test = NULL;
    }
    free(names.items);
    return test;
}

static void count(struct tally *tally, const struct table *table, const struct field *field,
                  size_t row)
{
    if (tally->count++ == 0)
        *tally = (struct tally){1, table->lines[row], field};
}

static bool is_unknown(union cell cell)
{
    return is_word(cell) && word_in(cell) == UNKNOWN_WORD;
}

static bool prepare_field(struct table *table, struct field *field)
{
    return field->column.words.count > 0 ? field_spell_numbers(table, field)
                                         : field_check_marks(table, field);
}

/* An unknown category sets no indicator, and an angle that is none is a gap. */
static bool settle_test_feature(struct test_table *test, struct field *field)
{
    struct table *table = &test->table;
    const struct column *column = &field->column;
    if (column->words.count == 0 && field->stranger.word)
        return refuse_stranger(table, field);
    if (!prepare_field(table, field))
        return false;
    for (size_t row = 0; row < table->rows; row++) {
        union cell *cell = table_cell(table, row, field);
        if (is_gap(*cell)) {
            count(&test->gaps, table, field, row);
        } else if (is_unknown(*cell) && column_is_text(column)) {
            count(&test->unknown_words, table, field, row);
        } else if (is_unknown(*cell) || is_beyond_period(column, column->period, cell->number)) {
            count(&test->false_angles, table, field, row);
            *cell = gap_cell();
        }
    }
    return true;
}

/* A label that is no class becomes infinite, which is off any ring and never predicted. */
static bool settle_test_label(struct test_table *test)
{
    struct table *table = &test->table;
    struct field *field = test->label;
    if (!prepare_field(table, field))
        return false;
    for (size_t row = 0; row < table->rows; row++) {
        union cell *cell = table_cell(table, row, field);
        if (is_unknown(*cell) ||
            is_beyond_period(&field->column, test->model->ring.period, cell->number))
            *cell = test->model->labels ? (union cell){INFINITY} : gap_cell();
        if (is_gap(*cell))
            count(&test->unlabelled, table, field, row);
    }
    return true;
}

static void warn_of(const struct table *table, struct tally *tally, const char *what)
{
    if (tally->count > 0)
        context_warn(table->context, "%s: %zu %s; the first is at line %zu, in '%.60s'",
                     table->source->name, tally->count, what, tally->line,
                     tally->field->column.name);
    tally->count = 0;
}

csvm_data *test_table_next(csvm_context *context, struct test_table *test, size_t most_rows)
{
    struct table *table = &test->table;
    size_t features = test->model->columns->count;
    table->context = context;
    table->rows = 0;
    bool ok = table_scan(table, most_rows, true) && (!test->label || settle_test_label(test));
    for (size_t c = 0; ok && c < features; c++)
        ok = settle_test_feature(test, test->features[c]);
    if (ok && table->rows > 0)
        return expand_table(table, test->label, (const struct field *const *)test->features,
                            features);
    if (ok) {
        warn_of(table, &test->unlabelled, "row(s) have no label, and are not scored");
        warn_of(table, &test->gaps, "missing value(s) become the training mean");
        warn_of(table, &test->unknown_words, "cell(s) hold a category that training never saw");
        warn_of(table, &test->false_angles, "cell(s) are no direction, and count as missing");
    }
    return NULL;
}

void test_table_close(struct test_table *test)
{
    if (test)
        table_close(&test->table);
    free(test);
}
