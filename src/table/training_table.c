#include "table/training_table.h"

#include <unistd.h>

#include "data/arrays.h"
#include "io/side_files.h"
#include "table/expand.h"
#include "table/kinds.h"
#include "table/plan.h"

/* Names for the log and the warnings. */
struct list {
    struct text text;
    size_t count;
};

struct reading {
    csvm_context *context;
    const csvm_table *request;
    struct table table;
    struct plan plan;
    size_t skipped, gaps;
    struct list kinds[KINDS], with_gaps;
    csvm_data *data;
};

static void list_feature(struct reading *reading, const struct field *field, enum kind kind)
{
    const struct column *column = &field->column;
    struct text name = {0};
    if (*column->name)
        text_format(&name, "%.40s", column->name);
    else if (kind != EMPTY)
        text_format(&name, "unnamed column %zu", field->position + 1);
    if (kind == ANGLES)
        text_format(&name, " (period %g)", column->period);
    if (kind == TEXT)
        text_format(&name, " (%zu)", column->words.count);
    if (text_check(reading->context, &name) && name.bytes)
        add_listed(&reading->kinds[kind].text, &reading->kinds[kind].count, name.bytes);
    text_free(&name);
}

/* Leaves in the plan only the features that are used. */
static bool settle_features(struct reading *reading)
{
    struct plan *plan = &reading->plan;
    size_t used = 0;
    for (size_t i = 0; i < plan->feature_count; i++) {
        struct field *field = plan->features[i];
        enum kind kind = EMPTY;
        if (!settle_feature(&reading->table, field, plan->is_asked_for[i], &kind))
            return false;
        list_feature(reading, field, kind);
        if (kind == IDENTIFIER || kind == EMPTY)
            continue;
        plan->features[used++] = field;
        size_t gaps = count_gaps(&reading->table, field) - reading->skipped;
        reading->gaps += gaps;
        if (gaps > 0)
            add_listed(&reading->with_gaps.text, &reading->with_gaps.count, field->column.name);
    }
    plan->feature_count = used;
    return used > 0 ||
           fail_at_line(reading->context, reading->table.source->name, reading->table.header_line,
                        "no column is left to learn from; name some with --features");
}

static bool keep_columns(struct reading *reading)
{
    const struct plan *plan = &reading->plan;
    struct columns columns = {reading->table.fields->column, plan->feature_count,
                              pool_take(reading->context, &reading->table.storage,
                                        plan->feature_count, sizeof(struct column))};
    for (size_t i = 0; columns.features && i < columns.count; i++)
        columns.features[i] = plan->features[i]->column;
    return columns.features && (reading->data->columns = columns_copy(
                                    reading->context, &reading->data->storage, &columns));
}

/* A file has a line for every row of the table, even one that is skipped. */
static bool read_side_file(struct reading *reading, const char *path, bool is_weights,
                           double *values)
{
    struct table *table = &reading->table;
    size_t position = 0;
    if (access(path, F_OK) != 0 && (path[0] != '-' || path[1]))
        return table_require(table, path, &position);
    csvm_data rows = {.count = table->rows, .lines = table->lines, .file = table->source->name};
    bool ok = (is_weights ? read_weights : read_groups)(reading->context, &rows, path);
    for (size_t row = 0; ok && row < table->rows; row++)
        values[row] = is_weights ? rows.weights[row] : rows.groups[row];
    pool_free(&rows.storage);
    return ok;
}

/* A weight or a group's number for each row of the data. NULL on failure. */
static const double *side_values(struct reading *reading, const char *name,
                                 const struct field *field, bool is_weights)
{
    struct table *table = &reading->table;
    double *values = pool_take(reading->context, &table->storage, table->rows, sizeof *values);
    if (!values || (!field && !read_side_file(reading, name, is_weights, values)) ||
        (field && is_weights && field->stranger.word && !refuse_stranger(table, field)) ||
        (field && !field_check_marks(table, field)))
        return NULL;
    for (size_t row = 0, kept = 0; row < table->rows; row++) {
        if (is_gap(*table_cell(table, row, table->fields)))
            continue;
        values[kept] =
            field ? cell_value(&field->column, *table_cell(table, row, field)) : values[row];
        if (field && !(values[kept] >= 0)) {
            fail_at_cell(table, field, table->lines[row], "every row needs a %s",
                         is_weights ? "weight, 0 or more" : "group");
            return NULL;
        }
        kept++;
    }
    return values;
}

static bool take_weights_and_groups(struct reading *reading)
{
    const csvm_table *request = reading->request;
    const double *values = NULL;
    if (request->weights &&
        (values = side_values(reading, request->weights, reading->plan.weights, true)))
        data_set_weights(reading->context, reading->data, values);
    if (request->groups && context_ok(reading->context) &&
        (values = side_values(reading, request->groups, reading->plan.groups, false)))
        data_set_numbered_groups(reading->context, reading->data, values);
    return context_ok(reading->context);
}

static const char *list_text(csvm_context *context, struct list *list)
{
    end_list(&list->text, list->count);
    return text_check(context, &list->text) && list->count > 0 ? list->text.bytes : "";
}

static void log_columns(struct reading *reading)
{
    static const char *const HEADINGS[] = {[NUMBERS] = "numbers",
                                           [ANGLES] = "angles, as cosine and sine",
                                           [TEXT] = "text, as indicators"};
    const struct column *label = &reading->data->columns->label;
    struct text log = {0};
    text_format(&log, "%s: %zu rows used, %zu skipped\nlabel: %s (%s)\n", data_name(reading->data),
                reading->data->count, reading->skipped, label->name,
                label->words.count > 0 ? "words"
                : label->period > 0    ? "angles"
                                       : "numbers");
    for (size_t kind = NUMBERS; kind <= TEXT; kind++)
        if (reading->kinds[kind].count > 0)
            text_format(&log, "%s: %s\n", HEADINGS[kind],
                        list_text(reading->context, &reading->kinds[kind]));
    if (text_check(reading->context, &log))
        context_log(reading->context, log.bytes);
    text_free(&log);
}

static void warn_of_losses(struct reading *reading)
{
    csvm_context *context = reading->context;
    if (reading->kinds[IDENTIFIER].count > 0)
        context_warn(context, "left out, since they only identify a row: %s; --features overrides",
                     list_text(context, &reading->kinds[IDENTIFIER]));
    if (reading->kinds[EMPTY].count > 0)
        context_warn(context, "left out, since they have no values: %s",
                     list_text(context, &reading->kinds[EMPTY]));
    if (reading->skipped + reading->gaps > 0)
        context_warn(context,
                     "%zu row(s) with no label are skipped, and %zu missing value(s) become the "
                     "training mean%s%s",
                     reading->skipped, reading->gaps, reading->gaps > 0 ? ", in: " : "",
                     list_text(context, &reading->with_gaps));
}

static bool build_data(struct reading *reading)
{
    struct table *table = &reading->table;
    if (!table_scan(table, SIZE_MAX, false))
        return false;
    if (table->rows == 0)
        return fail(reading->context, CSVM_BAD_INPUT, "%s: no rows below the header",
                    table->source->name);
    size_t last = table->rows - 1;
    if (table->totals == 1 && table->total_line == table->lines[last] &&
        !is_gap(*table_cell(table, last, table->fields)))
        return fail_at_line(reading->context, table->source->name, table->total_line,
                            "the last row looks like a total of the others; delete it");
    if (!settle_label(table, table->fields))
        return false;
    reading->skipped = count_gaps(table, table->fields);
    return settle_features(reading) &&
           (reading->data = expand_table(table, table->fields,
                                         (const struct field *const *)reading->plan.features,
                                         reading->plan.feature_count)) &&
           keep_columns(reading) && take_weights_and_groups(reading);
}

csvm_data *read_training_table(csvm_context *context, const char *path, const csvm_table *request,
                               csvm_options *options)
{
    struct source source;
    struct reading reading = {context, request};
    if (source_open(context, &source, path, "input") &&
        plan_table(context, &reading.table, &source, request, options, &reading.plan) &&
        build_data(&reading)) {
        log_columns(&reading);
        warn_of_losses(&reading);
    }
    for (size_t kind = 0; kind < KINDS; kind++)
        text_free(&reading.kinds[kind].text);
    text_free(&reading.with_gaps.text);
    table_close(&reading.table);
    source_close(&source);
    if (context_ok(context))
        return reading.data;
    data_free(reading.data);
    return NULL;
}
