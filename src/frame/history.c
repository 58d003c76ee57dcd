#include "frame/history.h"

#include <stdlib.h>
#include <string.h>

/* A record is these numbers, and then the value of each feature that is not derived. */
enum slot { TIME, OFFSET, LINE, LABEL, GAPS, REPEATED_FOR, INPUTS };

/* A logger's clock may be off by this share of a step. */
static const double JITTER = 0.005;

static size_t record_size(const struct history *history)
{
    const struct columns *columns = history->columns;
    size_t inputs = columns->count;
    while (inputs > 0 && columns->features[inputs - 1].derivation != AS_GIVEN)
        inputs--;
    return INPUTS + inputs;
}

static void learn_spellings(csvm_context *context, struct history *history, const char *by)
{
    const struct columns *columns = history->columns;
    for (size_t c = 0; !history->words && c < columns->count; c++) {
        const struct column *column = &columns->features[c];
        history->words =
            column_is_text(column) && strcmp(column->name, by) == 0 ? &column->words : NULL;
        for (uint32_t i = 0; history->words && i < column->words.count; i++)
            lexicon_add(context, &history->spellings, column->words.items[i], i);
    }
}

/* A slip of spelling names the same series, as it gives the same feature. */
static uint32_t find_series(csvm_context *context, struct history *history, const char *name)
{
    uint32_t word = history->words ? lexicon_find(context, &history->spellings, name) : NO_WORD;
    name = history->words && word < AMBIGUOUS ? history->words->items[word] : name;

    uint32_t number = dictionary_add(context, &history->names, name, (uint32_t)history->count);
    if (number != history->count)
        return number;
    struct series *series = grown(context, history->series, history->count, sizeof *series);
    if (!series)
        return NO_WORD;
    history->series = series;
    series[history->count++] =
        (struct series){pool_string(context, &history->storage, name), -INFINITY};
    return number;
}

bool history_place(csvm_context *context, struct history *history, struct pool *pool,
                   const csvm_frame *frame, struct sheet *sheet)
{
    const struct timing *timing = &history->columns->label.timing;
    const struct frame_column *by = timing->by ? frame_require(context, frame, timing->by) : NULL;
    sheet->moments = context_ok(context) ? read_times(context, pool, frame, timing) : NULL;
    sheet->series = pool_take(context, pool, frame->rows, sizeof *sheet->series);
    if (by)
        learn_spellings(context, history, timing->by);
    for (size_t row = 0; context_ok(context) && row < frame->rows; row++) {
        char room[NUMBER_SIZE];
        sheet->series[row] = find_series(context, history, by ? frame_text(by, row, room) : "");
        if (sheet->series[row] == NO_WORD || !sheet->moments)
            return false;
        struct series *series = &history->series[sheet->series[row]];
        history->is_unordered |= sheet->moments[row].seconds < series->latest;
        series->latest = fmax(series->latest, sheet->moments[row].seconds);
    }
    return context_ok(context);
}

static bool keep_row(csvm_context *context, struct series *series, size_t size,
                     const struct sheet *sheet, size_t row)
{
    if (series->count == series->capacity) {
        double *records =
            resize(context, series->records, 2 * series->count + 1, size * sizeof *records);
        if (!records)
            return false;
        series->records = records;
        series->capacity = 2 * series->count + 1;
    }
    double *record = series->records + size * series->count++;
    record[TIME] = sheet->moments[row].seconds;
    record[OFFSET] = sheet->moments[row].offset;
    record[LINE] = (double)sheet->lines[row];
    record[LABEL] = sheet->labels ? sheet->labels[row] : NAN;
    record[GAPS] = sheet->gaps[row];
    record[REPEATED_FOR] = 0;
    for (size_t slot = INPUTS; slot < size; slot++)
        record[slot] = sheet->values[slot - INPUTS][row];
    series->is_unsorted |= series->count > 1 && record[TIME] <= (record - size)[TIME];
    if (!sheet->texts || record[TIME] < series->latest)
        return true;
    text_clear(&series->kept);
    for (size_t i = 0; i < sheet->text_count; i++) {
        const char *text = sheet->texts[row * sheet->text_count + i];
        char *to = text_reserve(&series->kept, strlen(text) + 1);
        if (to)
            text_end_at(&series->kept, stpcpy(to, text) + 1);
    }
    return text_check(context, &series->kept);
}

static int by_time(const void *a, const void *b)
{
    const double *record = a;
    const double *other = b;
    return record[TIME] != other[TIME] ? compare_doubles(record + TIME, other + TIME)
                                       : compare_doubles(record + LINE, other + LINE);
}

static bool sort_series(csvm_context *context, const struct history *history,
                        const csvm_frame *frame, struct series *series)
{
    size_t size = record_size(history);
    const struct timing *timing = &history->columns->label.timing;
    qsort(series->records, series->count, size * sizeof(double), by_time);
    series->is_unsorted = false;
    for (const double *record = series->records + size;
         record < series->records + size * series->count; record += size) {
        char time[TIME_SIZE];
        if (record[TIME] == (record - size)[TIME])
            return fail_in_column(
                context, frame, frame_require(context, frame, timing->columns.items[0]),
                (size_t)record[LINE],
                "the time %s is repeated from %s %.0f%s%.60s%s; remove one of the two, or if they "
                "are of different series, name the column that tells them apart with %s",
                spell_time((struct moment){record[TIME], record[OFFSET]}, timing, time),
                frame->file ? "line" : "row", (record - size)[LINE],
                timing->by ? " in series '" : "", series->name, timing->by ? "'" : "",
                spelled(context, "by", NULL, NULL).text);
    }
    return true;
}

bool history_add(csvm_context *context, struct history *history, const csvm_frame *frame,
                 const struct sheet *sheet)
{
    size_t size = record_size(history);
    for (size_t row = 0; row < sheet->rows; row++)
        if (!isnan(sheet->moments[row].seconds) &&
            !keep_row(context, &history->series[sheet->series[row]], size, sheet, row))
            return false;
    for (size_t row = 0; row < sheet->rows; row++) {
        struct series *series = &history->series[sheet->series[row]];
        if (series->is_unsorted && !sort_series(context, history, frame, series))
            return false;
    }
    return true;
}

double history_step(csvm_context *context, const struct history *history)
{
    size_t size = record_size(history);
    size_t count = 0;
    for (size_t s = 0; s < history->count; s++)
        count += history->series[s].count;
    double *steps = allocate(context, count, sizeof *steps);
    count = 0;
    for (const struct series *series = history->series;
         steps && series < history->series + history->count; series++)
        for (size_t at = 1; at < series->count; at++)
            steps[count++] =
                series->records[at * size + TIME] - series->records[(at - 1) * size + TIME];
    if (count > 0)
        qsort(steps, count, sizeof *steps, compare_doubles);
    double step = count > 0 ? steps[(count - 1) / 2] : 0;
    free(steps);
    /* Seconds since 1970 are good to a microsecond, and a jittery clock to a second. */
    double grain = step >= 1 / JITTER ? 1 : step >= 1e-3 ? 1e6 : 1e15;
    return round(step * grain) / grain;
}

/* The first record whose time is not before this one. */
static size_t seek(const struct series *series, size_t size, double time)
{
    size_t first = 0;
    for (size_t end = series->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (series->records[middle * size + TIME] < time)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* The record that is `shift` later than a row, or earlier if that is negative; or NULL. */
static double *shifted(const struct history *history, size_t size, const struct sheet *sheet,
                       size_t row, double shift)
{
    const struct series *series = &history->series[sheet->series[row]];
    double time = sheet->moments[row].seconds + shift;
    double slack = JITTER * fmin(history->columns->label.timing.step, fabs(shift));
    double *nearest = NULL;
    for (size_t at = seek(series, size, time - slack);
         at < series->count && series->records[at * size + TIME] <= time + slack; at++)
        if (!nearest || fabs(series->records[at * size + TIME] - time) < fabs(nearest[TIME] - time))
            nearest = series->records + at * size;
    return nearest;
}

static void derive_from_time(const struct column *column, const struct sheet *sheet, double *values)
{
    static const double YEAR = 365.2425 * DAY;
    double cycle = column->derivation == SEASON ? YEAR : DAY;
    for (size_t row = 0; row < sheet->rows; row++)
        values[row] = fmod(sheet->moments[row].seconds, cycle) / cycle * column->period;
}

/* Where the earlier value is absent, the present one is the best guess at it. */
static void derive_from_past(const struct history *history, size_t feature, const double **earlier,
                             struct sheet *sheet, double *values)
{
    const struct column *column = &history->columns->features[feature];
    size_t source = columns_source(history->columns, feature);
    for (size_t row = 0; row < sheet->rows; row++) {
        double now = sheet->values[source][row];
        double then = earlier[row] ? earlier[row][INPUTS + source] : NAN;
        sheet->gaps[row] += isnan(then);
        values[row] = column->derivation == CHANGE ? now - then : isnan(then) ? now : then;
        values[row] = column->derivation == CHANGE && isinf(values[row]) ? NAN : values[row];
    }
}

bool history_derive(csvm_context *context, const struct history *history, struct pool *pool,
                    struct sheet *sheet, size_t first_line)
{
    const struct columns *columns = history->columns;
    size_t size = record_size(history);
    size_t horizons = columns_horizons(columns);
    double *labels = pool_take(context, pool, sheet->rows, horizons * sizeof *labels);
    const double **earlier = pool_take(context, pool, sheet->rows, sizeof *earlier);
    for (size_t c = size - INPUTS; c < columns->count; c++) {
        const struct column *column = &columns->features[c];
        double *values = pool_take(context, pool, sheet->rows, sizeof *values);
        if (!context_ok(context))
            return false;
        sheet->values[c] = values;
        bool is_new_lag = c == size - INPUTS || column->lag != column[-1].lag;
        for (size_t row = 0; is_new_lag && row < sheet->rows; row++)
            earlier[row] = shifted(history, size, sheet, row, -column->lag);
        if (column->derivation >= TIME_OF_DAY)
            derive_from_time(column, sheet, values);
        else
            derive_from_past(history, c, earlier, sheet, values);
    }
    for (size_t h = 0; labels && h < horizons; h++) {
        double horizon = columns_horizon(columns, h);
        for (size_t row = 0; row < sheet->rows; row++) {
            const double *later = shifted(history, size, sheet, row, horizon);
            labels[row * horizons + h] =
                later && later[LINE] >= (double)first_line ? later[LABEL] : NAN;
        }
    }
    sheet->present = sheet->labels;
    sheet->labels = labels;
    return context_ok(context);
}

struct recalled {
    const double *record;
    uint32_t series;
};

static int by_line(const void *a, const void *b)
{
    return compare_doubles(((const struct recalled *)a)->record + LINE,
                           ((const struct recalled *)b)->record + LINE);
}

static bool recall(csvm_context *context, const struct history *history, struct pool *pool,
                   struct recalled *rows, size_t count, struct sheet *sheet)
{
    size_t size = record_size(history);
    double *slots = pool_take(context, pool, count, size * sizeof *slots);
    struct moment *moments = pool_take(context, pool, count, sizeof *moments);
    uint32_t *series = pool_take(context, pool, count, sizeof *series);
    if (!sheet_open(context, pool, sheet, count, history->columns->count))
        return false;
    qsort(rows, count, sizeof *rows, by_line);
    for (size_t row = 0; row < count; row++) {
        for (size_t slot = 0; slot < size; slot++)
            slots[slot * count + row] = rows[row].record[slot];
        moments[row] = (struct moment){rows[row].record[TIME], rows[row].record[OFFSET]};
        series[row] = rows[row].series;
        sheet->lines[row] = (size_t)rows[row].record[LINE];
    }
    for (size_t slot = INPUTS; slot < size; slot++)
        sheet->values[slot - INPUTS] = slots + slot * count;
    sheet->labels = slots + LABEL * count;
    sheet->gaps = slots + GAPS * count;
    sheet->moments = moments;
    sheet->series = series;
    return true;
}

bool history_repeats(csvm_context *context, struct history *history, struct pool *pool,
                     const struct sheet *added, struct sheet *sheet)
{
    size_t size = record_size(history);
    size_t horizons = columns_horizons(history->columns);
    size_t count = 0;
    double first_line = (double)added->lines[0];
    struct recalled *rows = pool_take(context, pool, added->rows, horizons * sizeof *rows);
    for (size_t h = 0; rows && h < horizons; h++) {
        double horizon = columns_horizon(history->columns, h);
        for (size_t row = 0; row < added->rows; row++) {
            double *record =
                isnan(added->present[row]) ? NULL : shifted(history, size, added, row, -horizon);
            if (record && record[LINE] < first_line && record[REPEATED_FOR] != first_line) {
                record[REPEATED_FOR] = first_line;
                rows[count++] = (struct recalled){record, added->series[row]};
            }
        }
    }
    return rows && recall(context, history, pool, rows, count, sheet) &&
           history_derive(context, history, pool, sheet, added->lines[0]);
}

bool history_newest(csvm_context *context, const struct history *history, struct pool *pool,
                    size_t text_count, struct sheet *sheet)
{
    size_t size = record_size(history);
    size_t count = 0;
    struct recalled *rows = pool_take(context, pool, history->count, sizeof *rows);
    const char **texts = pool_take(context, pool, history->count, text_count * sizeof *texts);
    for (uint32_t s = 0; rows && s < history->count; s++)
        if (history->series[s].count > 0)
            rows[count++] = (struct recalled){
                history->series[s].records + (history->series[s].count - 1) * size, s};
    if (!rows || !texts || !recall(context, history, pool, rows, count, sheet))
        return false;
    for (size_t row = 0; row < count; row++) {
        const char *text = history->series[rows[row].series].kept.bytes;
        for (size_t i = 0; i < text_count; text += strlen(text) + 1)
            texts[row * text_count + i++] = text;
    }
    sheet->texts = texts;
    sheet->text_count = text_count;
    return history_derive(context, history, pool, sheet, 0);
}

void history_trim(struct history *history, const struct sheet *sheet)
{
    const struct columns *columns = history->columns;
    size_t size = record_size(history);
    double lag = 0;
    double horizon = 0;
    for (size_t c = 0; c < columns->count; c++)
        lag = fmax(lag, columns->features[c].lag);
    for (size_t h = 0; h < columns_horizons(columns); h++)
        horizon = fmax(horizon, columns_horizon(columns, h));
    double reach = lag + horizon + columns->label.timing.step;
    for (size_t row = 0; row < sheet->rows; row++) {
        struct series *series = &history->series[sheet->series[row]];
        /* Waiting until half are stale keeps the moving in proportion to the rows. */
        if (series->count == 0 ||
            series->records[series->count / 2 * size + TIME] >= series->latest - reach)
            continue;
        size_t stale = seek(series, size, series->latest - reach);
        series->count -= stale;
        memmove(series->records, series->records + stale * size,
                series->count * size * sizeof(double));
        /* A file that is sorted by series would otherwise leave each with room for a whole batch.
         */
        double *records =
            realloc(series->records, (2 * series->count + 1) * size * sizeof *records);
        series->capacity = records ? 2 * series->count + 1 : series->capacity;
        series->records = records ? records : series->records;
    }
}

void history_close(struct history *history)
{
    for (size_t s = 0; s < history->count; s++) {
        free(history->series[s].records);
        text_free(&history->series[s].kept);
    }
    free(history->series);
    dictionary_free(&history->names);
    lexicon_free(&history->spellings);
    pool_free(&history->storage);
}
