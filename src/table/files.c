#include "table/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frame/prediction.h"
#include "frame/training.h"
#include "io/side_files.h"
#include "model/model.h"
#include "table/table.h"

static void log_layout(const struct table *table)
{
    struct text log = {0};
    const char *name = table->source->name;
    if (table->has_blanks)
        text_format(&log, "%s: blanks separate the cells\n", name);
    if (table->unit_rows > 0)
        text_format(&log, "%s: skipped %zu row(s) of units under the header\n", name,
                    table->unit_rows);
    if (table->notes_line > 0)
        text_format(&log, "%s: skipped the notes from line %zu on\n", name, table->notes_line);
    if (text_check(table->context, &log) && log.bytes)
        context_log(table->context, log.bytes);
    text_free(&log);
}

static const csvm_setting SIDE_SETTINGS[] = {CSVM_SET_WEIGHTS, CSVM_SET_GROUPS};

/* Weights or groups that are no column are a file, which joins the frame as one. */
static bool add_side_columns(struct table *table, const csvm_encoding *encoding, bool *is_weights)
{
    for (size_t i = 0; i < 2; i++) {
        const struct setting *setting = last_setting(encoding, SIDE_SETTINGS[i]);
        if (!setting || frame_has(table->context, &table->frame, setting->column) ||
            (access(setting->path, F_OK) != 0 && strcmp(setting->path, "-") != 0))
            continue;
        is_weights[table->frame.count - table->width] = i == 0;
        if (!frame_add_column(table->context, &table->frame, setting->column))
            return false;
    }
    return true;
}

/* The file has a line for every row of the table, even one that is skipped. */
static bool read_side_column(struct table *table, const csvm_encoding *encoding,
                             struct frame_column *column, bool is_weights)
{
    csvm_frame *frame = &table->frame;
    csvm_data rows = {.count = frame->rows, .lines = frame->lines, .file = frame->file};
    const char *path = last_setting(encoding, SIDE_SETTINGS[!is_weights])->path;
    double *cells = pool_take(table->context, &frame->storage, frame->rows, sizeof *cells);
    bool ok = cells && (is_weights ? read_weights : read_groups)(table->context, &rows, path);
    for (size_t row = 0; ok && row < frame->rows; row++)
        cells[row] = is_weights ? rows.weights[row] : rows.groups[row];
    column->cells = cells;
    pool_free(&rows.storage);
    return ok;
}

static bool check_total(const struct table *table, const struct plan *plan)
{
    const csvm_frame *frame = &table->frame;
    char room[NUMBER_SIZE];
    return table->totals != 1 || frame->rows == 0 ||
           table->total_line != frame->lines[frame->rows - 1] ||
           !*frame_text(plan->label->cells, frame->rows - 1, room) ||
           fail_at_line(table->context, frame->file, table->total_line,
                        "the last row looks like a total of the others; delete it");
}

static csvm_data *encode_table(struct table *table, const csvm_encoding *encoding,
                               csvm_options *options)
{
    csvm_context *context = table->context;
    struct plan plan = {0};
    bool is_weights[2] = {0};
    bool ok = add_side_columns(table, encoding, is_weights) &&
              plan_columns(context, &plan, &table->frame, encoding, options);
    table->needs = plan.needs;
    table->decimal_mark =
        *(ok && plan.label->column.decimal_mark ? plan.label->column.decimal_mark : "");
    ok = ok && table_scan(table, SIZE_MAX, false) && check_total(table, &plan) &&
         table_judge_marks(table);
    for (size_t c = table->width; ok && c < table->frame.count && table->frame.rows > 0; c++)
        ok = read_side_column(table, encoding, &table->frame.columns[c],
                              is_weights[c - table->width]);
    if (ok)
        log_layout(table);
    csvm_data *data = ok ? encode_to_train(context, &plan) : NULL;
    pool_free(&plan.storage);
    return data;
}

csvm_data *read_training_table(csvm_context *context, const char *path, csvm_splitter *split,
                               const csvm_encoding *encoding, csvm_options *options)
{
    const char *label = plan_label_name(context, encoding);
    if (!label)
        return NULL;
    struct source source;
    struct table table = {0};
    csvm_data *data = NULL;
    if (source_open(context, &source, path, "input") &&
        table_open(context, &table, &source, split, (struct words){&label, 1}, 2))
        data = encode_table(&table, encoding, options);
    table_close(&table);
    source_close(&source);
    return data;
}

struct test_table {
    struct table table;
    struct predictor predictor;
    bool reads_whole; /* its rows are not in the order of time, so any may be another's past */
    bool has_answered, has_ended;
};

static bool open_test(csvm_context *context, struct test_table *test, struct source *source,
                      csvm_splitter *split, const csvm_encoding *encoding, const csvm_model *model)
{
    struct pool pool = {0};
    struct words names = predictor_names(context, &pool, model);
    bool ok = names.count > 0 && table_open(context, &test->table, source, split, names, 1) &&
              predictor_open(context, &test->predictor, &test->table.frame, encoding, model);
    pool_free(&pool);
    const struct setting *given = last_setting(encoding, CSVM_SET_DECIMAL);
    const char *mark = given ? given->value : ok ? model->columns->label.decimal_mark : NULL;
    test->table.decimal_mark = *(mark && (given || *mark != *test->table.separator) ? mark : "");
    test->table.needs = test->predictor.needs;
    test->table.keeps_empty_rows = true;
    return ok;
}

static void close_test(struct test_table *test)
{
    predictor_close(&test->predictor);
    table_close(&test->table);
}

/* A regular file can be read twice: first only its times, as far as they are in order. */
static bool look_for_disorder(csvm_context *context, const struct source *source,
                              csvm_splitter *split, const csvm_encoding *encoding,
                              const csvm_model *model)
{
    struct stat status;
    off_t start = lseek(source->descriptor, 0, SEEK_CUR);
    if (start < 0 || fstat(source->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct source again = *source; /* which has not been read yet, and lends its descriptor */
    struct test_table scout = {0};
    again.buffer = allocate(context, again.capacity + 2, 1);
    bool ok = again.buffer && open_test(context, &scout, &again, split, encoding, model);
    while (ok && !scout.predictor.history.is_unordered) {
        table_forget_rows(&scout.table);
        ok = table_scan(&scout.table, SIZE_MAX, true) && scout.table.frame.rows > 0 &&
             predictor_place(context, &scout.predictor);
        /* The other columns were only needed to tell rows of units from data. */
        for (size_t c = 0; ok && c < scout.table.width; c++)
            scout.table.needs[c] = scout.table.needs[c] & NEEDS_TEXT ? scout.table.needs[c] : 0;
    }
    close_test(&scout);
    free(again.buffer);
    lseek(source->descriptor, start, SEEK_SET);
    return ok;
}

struct test_table *test_table_open(csvm_context *context, struct source *source,
                                   csvm_splitter *split, const csvm_encoding *encoding,
                                   const csvm_model *model)
{
    struct test_table *test = allocate(context, 1, sizeof *test);
    if (test && columns_horizons(model->columns) > 0)
        test->reads_whole = look_for_disorder(context, source, split, encoding, model);
    if (test && context_ok(context) && open_test(context, test, source, split, encoding, model))
        return test;
    test_table_close(test);
    return NULL;
}

static bool finish_test(csvm_context *context, struct test_table *test)
{
    struct table *table = &test->table;
    test->has_ended = true;
    if (!table_judge_marks(table))
        return false;
    for (const struct input *input = test->predictor.inputs;
         input < test->predictor.inputs + test->predictor.count; input++)
        if (input->cells && input->cells->doubt && input->decoder.column->words.count == 0)
            return fail_in_column(context, &table->frame, input->cells, input->cells->doubt_line,
                                  "%s", input->cells->doubt);
    if (table->unit_rows > 0)
        context_warn(context, "%s: %zu row(s) of units under the header get no prediction",
                     table->source->name, table->unit_rows);
    if (table->notes_line > 0)
        context_warn(context, "%s: the notes from line %zu on get no prediction",
                     table->source->name, table->notes_line);
    return predictor_finish(context, &test->predictor);
}

static bool take_batch(csvm_context *context, struct test_table *test, size_t most_rows)
{
    struct table *table = &test->table;
    struct predictor *predictor = &test->predictor;
    table_forget_rows(table);
    if (!table_scan(table, test->reads_whole ? SIZE_MAX : most_rows, !test->reads_whole) ||
        !predictor_place(context, predictor))
        return false;
    if (table->frame.rows == 0)
        return finish_test(context, test);
    if (predictor->history.is_unordered && !test->reads_whole) {
        test->reads_whole = true;
        if (test->has_answered)
            context_warn(
                context,
                "%s: from about line %zu, rows are out of the order of time, so the forecasts "
                "before that could not use them; sort them, or read them from a file",
                table->source->name, table->frame.lines[0]);
        if (!table_scan(table, SIZE_MAX, false) || !predictor_place(context, predictor))
            return false;
    }
    test->has_answered = true;
    return predictor_take(context, predictor);
}

csvm_data *test_table_next(csvm_context *context, struct test_table *test, size_t most_rows)
{
    test->table.context = context;
    csvm_data *data = NULL;
    while (!(data = predictor_next(context, &test->predictor, most_rows)) && context_ok(context) &&
           !test->has_ended && take_batch(context, test, most_rows))
        continue;
    return data;
}

void test_table_close(struct test_table *test)
{
    if (test)
        close_test(test);
    free(test);
}
