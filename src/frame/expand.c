#include "frame/expand.h"

#include <string.h>

#include "base/parallel.h"

enum { ITEM_CELLS = 1 << 13, FEWEST_ITEM_ROWS = 8 };

struct job {
    csvm_context *context;
    const struct columns *columns;
    const struct sheet *sheet;
    struct selection selection;
    size_t item_rows;
    csvm_data *data;
};

bool sheet_open(csvm_context *context, struct pool *pool, struct sheet *sheet, size_t rows,
                size_t features)
{
    *sheet = (struct sheet){rows, pool_take(context, pool, rows, sizeof *sheet->lines),
                            pool_take(context, pool, features, sizeof *sheet->values),
                            .gaps = pool_take_zeroed(context, pool, rows, sizeof *sheet->gaps)};
    return context_ok(context);
}

/* A word that the column lacks sets no indicator, and since format 2 neither does a blank. */
static double text_value(const struct column *column, double value)
{
    return value == UNKNOWN || (isnan(value) && column->blank != BLANK_IS_MEAN) ? -1 : value;
}

/* A few rows, column by column, so that both the values and the entries stay in the cache. */
static void expand_item(void *argument, size_t item)
{
    const struct job *job = argument;
    size_t first = item * job->item_rows;
    size_t end = smaller(first + job->item_rows, job->selection.count);
    for (size_t c = 0, index = 1; c < job->columns->count; c++) {
        const struct column *column = &job->columns->features[c];
        bool is_number = column->period == 0 && column->words.count == 0;
        for (size_t at = first; at < end; at++) {
            struct row *row = &job->data->rows[at];
            struct entry *to = (struct entry *)row->entries + row->count;
            double value = job->sheet->values[c][selected(job->selection, at)];
            if (is_number) {
                *to = (struct entry){(int)index, value};
                row->count++;
            } else {
                value = column_is_text(column) ? text_value(column, value) : value;
                row->count += (size_t)(column_expand(column, value, (int)index, to) - to);
            }
        }
        index += column_width(column);
    }
}

static bool fill_rows(struct job *job)
{
    csvm_data *data = job->data;
    size_t fixed = 0;
    memset(data->rows, 0, data->count * sizeof *data->rows);
    for (size_t c = 0; c < job->columns->count; c++) {
        const struct column *column = &job->columns->features[c];
        fixed += column_is_text(column) ? 1 : column_width(column);
        for (size_t at = 0;
             column_is_text(column) && column->blank == BLANK_IS_MEAN && at < data->count; at++)
            if (isnan(job->sheet->values[c][selected(job->selection, at)]))
                data->rows[at].count += column_width(column);
    }
    size_t entries = rows_entry_count(data->rows, data->count) + fixed * data->count;
    struct entry *next = pool_take(job->context, &data->storage, entries, sizeof *next);
    for (size_t at = 0; next && at < data->count; at++) {
        size_t room = fixed + data->rows[at].count;
        data->rows[at] = (struct row){next, 0};
        next += room;
    }
    return next && parallel_for(job->context, pieces_of(data->count, job->item_rows),
                                5 * (double)entries, expand_item, job);
}

/* NULL if there is nothing to select from. */
static double *select_values(const struct job *job, const double *values, size_t stride)
{
    double *result =
        values ? pool_take(job->context, &job->data->storage, job->data->count, sizeof *result)
               : NULL;
    for (size_t at = 0; result && at < job->data->count; at++)
        result[at] = values[selected(job->selection, at) * stride];
    return result;
}

/* After the kept cells comes each horizon's valid time. */
static void add_texts(const struct job *job, struct text *text)
{
    const struct sheet *sheet = job->sheet;
    size_t horizons = columns_horizons(job->columns);
    for (size_t at = 0; at < job->data->count; at++) {
        size_t row = selected(job->selection, at);
        for (size_t i = 0; i < sheet->text_count + horizons; i++) {
            char room[TIME_SIZE];
            const char *cell = room;
            if (i < sheet->text_count) {
                cell = sheet->texts[row * sheet->text_count + i];
            } else {
                struct moment valid = sheet->moments[row];
                valid.seconds += columns_horizon(job->columns, i - sheet->text_count);
                spell_time(valid, &job->columns->label.timing, room);
            }
            char *to = text_reserve(text, strlen(cell) + 1);
            if (to)
                text_end_at(text, stpcpy(to, cell) + 1);
        }
    }
}

static bool copy_texts(const struct job *job)
{
    csvm_data *data = job->data;
    struct text text = {0};
    add_texts(job, &text);
    data->texts_per_row = job->sheet->text_count + columns_horizons(job->columns);
    data->texts = pool_take(job->context, &data->storage, data->count * data->texts_per_row,
                            sizeof *data->texts);
    const char *next = text_check(job->context, &text) && text.bytes
                           ? pool_copy(job->context, &data->storage, text.bytes, text.length, 1)
                           : NULL;
    for (size_t i = 0; next && data->texts && i < data->count * data->texts_per_row;
         next += strlen(next) + 1)
        data->texts[i++] = next;
    text_free(&text);
    return context_ok(job->context);
}

static bool fill_data(struct job *job)
{
    const struct sheet *sheet = job->sheet;
    csvm_data *data = job->data;
    size_t width = data->labels_per_row;
    data->columns = job->columns;
    data->count = job->selection.count;
    for (size_t at = 0; at < data->count; at++) {
        size_t row = selected(job->selection, at);
        data->lines[at] = sheet->lines[row];
        for (size_t i = 0; i < width; i++)
            data->labels[at * width + i] = sheet->labels ? sheet->labels[row * width + i] : NAN;
    }
    data->times =
        select_values(job, (const double *)sheet->moments, sizeof(struct moment) / sizeof(double));
    data->present = select_values(job, sheet->present, 1);
    data->gaps = select_values(job, sheet->gaps, 1);
    return (!sheet->texts || copy_texts(job)) && fill_rows(job);
}

csvm_data *expand_sheet(csvm_context *context, const char *file, const struct columns *columns,
                        const struct sheet *sheet, struct selection selection)
{
    struct job job = {context,
                      columns,
                      sheet,
                      selection,
                      ITEM_CELLS / (columns->count + 1) + FEWEST_ITEM_ROWS,
                      data_new(context, file, larger(columns_horizons(columns), 1))};
    if (job.data && data_reserve(context, job.data, larger(selection.count, 1)) && fill_data(&job))
        return job.data;
    data_free(job.data);
    return NULL;
}
