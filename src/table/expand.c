#include "table/expand.h"

#include "base/parallel.h"

enum { ITEM_CELLS = 1 << 14 };

struct job {
    const struct table *table;
    const struct field *const *features;
    size_t count, item_rows;
    csvm_data *data;
    size_t *sources; /* the table's row for each of the data's */
};

double cell_value(const struct column *column, union cell cell)
{
    if (!is_word(cell))
        return cell.number;
    return word_in(cell) == UNKNOWN_WORD ? -1 : column_value(column, word_in(cell));
}

static double feature_value(const struct job *job, size_t row, size_t feature)
{
    const struct field *field = job->features[feature];
    return cell_value(&field->column, *table_cell(job->table, job->sources[row], field));
}

static void expand_item(void *argument, size_t item)
{
    const struct job *job = argument;
    size_t end = smaller((item + 1) * job->item_rows, job->data->count);
    for (size_t row = item * job->item_rows; row < end; row++) {
        struct entry *to = (struct entry *)job->data->rows[row].entries;
        for (size_t i = 0, index = 1; i < job->count; i++) {
            const struct column *column = &job->features[i]->column;
            to = column_expand(column, feature_value(job, row, i), (int)index, to);
            index += column_width(column);
        }
    }
}

/* Only a column of text has more entries in some rows than in others. */
static void count_entries(const struct job *job)
{
    size_t fixed = 0;
    for (size_t i = 0; i < job->count; i++) {
        const struct column *column = &job->features[i]->column;
        fixed += column_is_text(column) ? 0 : column_width(column);
        for (size_t row = 0; column_is_text(column) && row < job->data->count; row++)
            job->data->rows[row].count += column_entries(column, feature_value(job, row, i));
    }
    for (size_t row = 0; row < job->data->count; row++)
        job->data->rows[row].count += fixed;
}

static bool fill_rows(struct job *job, const struct field *label)
{
    const struct table *table = job->table;
    csvm_data *data = job->data;
    for (size_t row = 0; row < table->rows; row++) {
        double value = label ? cell_value(&label->column, *table_cell(table, row, label)) : NAN;
        if (isnan(value) && table->skips_unlabelled)
            continue;
        job->sources[data->count] = row;
        data->rows[data->count] = (struct row){0};
        data->labels[data->count] = value;
        data->lines[data->count++] = table->lines[row];
    }
    count_entries(job);
    size_t entries = rows_entry_count(data->rows, data->count);
    struct entry *next = pool_take(table->context, &data->storage, entries, sizeof *next);
    for (size_t row = 0; next && row < data->count; next += data->rows[row++].count)
        data->rows[row].entries = next;
    return next && parallel_for(table->context, pieces_of(data->count, job->item_rows),
                                5 * (double)entries, expand_item, job);
}

csvm_data *expand_table(const struct table *table, const struct field *label,
                        const struct field *const *features, size_t count)
{
    csvm_context *context = table->context;
    struct pool pool = {0};
    struct job job = {table,
                      features,
                      count,
                      ITEM_CELLS / count + 1,
                      data_new(context, table->source->name, 1),
                      pool_take(context, &pool, table->rows, sizeof(size_t))};
    if (!context_ok(context) || !data_reserve(context, job.data, table->rows) ||
        !fill_rows(&job, label)) {
        data_free(job.data);
        job.data = NULL;
    }
    pool_free(&pool);
    return job.data;
}
