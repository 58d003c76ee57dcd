/* The label is fitted first, which settles the rows; then each feature; then any time. */
#include "frame/training.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "data/arrays.h"
#include "data/extremes.h"
#include "frame/cell.h"
#include "frame/kinds.h"
#include "frame/lags.h"
#include "model/types.h"

/* A column of timestamps that nobody named needs this many distinct ones, in most of the rows. */
enum { FEWEST_TIMESTAMPS = 10, MOST_UNTIMED_PERCENT = 10 };

struct encoder {
    csvm_context *context;
    const struct plan *plan;
    const csvm_frame *frame;
    struct pool pool;
    struct findings findings;
    struct selection rows; /* of the frame, that the sheet has */
    struct columns columns;
    struct sheet sheet;
    struct history history;
};

static struct fitting fitting_of(struct encoder *encoder, const struct request *request)
{
    return (struct fitting){encoder->context, &encoder->pool, &encoder->findings,
                            encoder->plan,    request,        encoder->rows};
}

static bool fit_label(struct encoder *encoder, bool may_have_none)
{
    struct fitting label = fitting_of(encoder, encoder->plan->label);
    label.is_label = true;
    if (!fit_column(&label))
        return false;
    size_t first = 0;
    while (label.kind != EMPTY && first < label.rows.count && isnan(label.values[first]))
        first++;
    if (label.kind == EMPTY || (first == label.rows.count && !may_have_none))
        return raise_doubts(&encoder->findings) &&
               fail_in_column(encoder->context, encoder->frame, label.request->cells, 0,
                              "no row has a label");
    encoder->columns.label = label.column;
    encoder->sheet.labels = label.values;
    return true;
}

/* A forecast needs the rows that have no label too, as the past of others. */
static bool select_labelled(struct encoder *encoder)
{
    size_t all = encoder->frame->rows;
    const double *labels = encoder->sheet.labels;
    size_t count = 0;
    for (size_t row = 0; row < all; row++)
        count += !isnan(labels[row]) || columns_horizons(&encoder->columns) > 0;
    if (!sheet_open(encoder->context, &encoder->pool, &encoder->sheet, count,
                    encoder->frame->count))
        return false;
    size_t *rows =
        count < all ? pool_take(encoder->context, &encoder->pool, count, sizeof *rows) : NULL;
    double *kept = rows ? pool_take(encoder->context, &encoder->pool, count, sizeof *kept) : NULL;
    for (size_t row = 0, at = 0; kept && row < all; row++) {
        if (!isnan(labels[row])) {
            kept[at] = labels[row];
            rows[at++] = row;
        }
    }
    encoder->rows = (struct selection){rows, count};
    encoder->sheet.labels = kept ? kept : labels;
    for (size_t at = 0; context_ok(encoder->context) && at < count; at++)
        encoder->sheet.lines[at] = frame_line(encoder->frame, selected(encoder->rows, at));
    return context_ok(encoder->context);
}

static void add_feature(struct encoder *encoder, const struct column *column, const double *values)
{
    struct sheet *sheet = &encoder->sheet;
    size_t gaps = 0;
    for (size_t at = 0; column->blank != BLANK_IS_USUAL && at < sheet->rows; at++) {
        if (isnan(values[at])) {
            sheet->gaps[at]++;
            gaps++;
        }
    }
    encoder->findings.gaps += gaps;
    if (gaps > 0)
        list_add(&encoder->findings.lists[WITH_GAPS], "%.60s", column->name);
    sheet->values[encoder->columns.count] = values;
    encoder->columns.features[encoder->columns.count++] = *column;
}

/* The label's value now, as a feature: an angle on a ring, and indicators for other classes. */
static bool add_present_label(struct encoder *encoder)
{
    const csvm_options *options = encoder->plan->options;
    struct request request = {encoder->plan->label->cells, encoder->columns.label, ASKED_FOR, true};
    request.column.timing = (struct timing){0};
    request.column.decimal_mark = NULL;
    struct fitting present = fitting_of(encoder, &request);
    present.column = request.column;
    present.values = encoder->sheet.labels;
    if (present.column.period == 0 && present.column.words.count > 0 && options->ring.size > 0)
        present.column.period = (double)present.column.words.count;
    if (present.column.period == 0 && present.column.words.count == 0 &&
        type_has(options->type, CSVM_HAS_CLASSES) && !fit_column(&present))
        return false;
    if (column_is_text(&present.column)) {
        present.column.blank = BLANK_IS_GAP;
        present.column.has_range = false;
    }
    add_feature(encoder, &present.column, present.values);
    return true;
}

/* Beside a time, these repeat it; and as plain numbers, they leave their training range. */
static bool is_calendar_part(const char *name)
{
    static const char *const PARTS[] = {"year", "month", "day", "hour", "minute", "second", NULL};
    const char *const *part = PARTS;
    while (*part && strcasecmp(name, *part) != 0)
        part++;
    return *part != NULL;
}

static bool fit_feature(struct encoder *encoder, const struct request *request)
{
    struct fitting feature = fitting_of(encoder, request);
    const struct column *column = &feature.column;
    if (request->use == UNSAID && columns_horizons(&encoder->columns) > 0 &&
        is_calendar_part(request->cells->name)) {
        list_add(&encoder->findings.lists[CALENDAR], "%s", request->cells->name);
        return true;
    }
    if (!fit_column(&feature))
        return false;
    struct list *list = &encoder->findings.lists[feature.kind];
    if (feature.kind == ANGLES || feature.kind == TEXT)
        list_add(list, feature.kind == TEXT ? "%.100s (%g)" : "%.100s (period %g)", column->name,
                 feature.kind == TEXT ? (double)column->words.count : column->period);
    else if (*column->name)
        list_add(list, "%.100s", column->name);
    else if (feature.kind != EMPTY)
        list_add(list, "unnamed column %zu", request->cells->position + 1);
    if (feature.kind != IDENTIFIER && feature.kind != EMPTY)
        add_feature(encoder, column, feature.values);
    return feature.kind != EMPTY || request->use != ASKED_FOR ||
           (raise_doubts(&encoder->findings) &&
            fail_in_column(encoder->context, encoder->frame, request->cells, 0,
                           "it has no values"));
}

static bool fit_features(struct encoder *encoder)
{
    const struct plan *plan = encoder->plan;
    encoder->columns.features =
        pool_take(encoder->context, &encoder->pool, encoder->frame->count, sizeof(struct column));
    bool ok = encoder->columns.features &&
              (columns_horizons(&encoder->columns) == 0 || add_present_label(encoder));
    for (size_t c = 0; ok && c < encoder->frame->count; c++)
        ok = plan->requests[c].use == LEFT_OUT || fit_feature(encoder, &plan->requests[c]);
    return ok && raise_doubts(&encoder->findings) &&
           (encoder->columns.count > 0 ||
            fail(encoder->context, CSVM_BAD_INPUT,
                 "%s: no column is left to learn from; name some with {features}",
                 frame_name(encoder->frame)));
}

/* NaN unless it is a time, or starts as "2013-01-31" does. */
static double timestamp_at(const struct frame_column *cells, size_t row)
{
    const struct word *word = frame_word(cells, row);
    if (!word)
        return cells->is_time ? frame_number(cells, row) : NAN;
    return strlen(word->text) >= strlen("2013-01-31") && word->text[4] == '-'
               ? parse_iso_time(word->text).seconds
               : NAN;
}

/* Nothing is refused here: a row with no time takes that of its neighbour. */
static bool try_timestamps(struct encoder *encoder, const struct frame_column *cells,
                           struct moment *moments)
{
    struct extremes distinct = {0};
    size_t count = encoder->rows.count;
    size_t untimed = 0;
    for (size_t at = 0; at < count; at++) {
        double seconds = timestamp_at(cells, selected(encoder->rows, at));
        if (isnan(seconds) && ++untimed > count * MOST_UNTIMED_PERCENT / 100)
            return false;
        if (distinct.count < FEWEST_TIMESTAMPS)
            extremes_add(&distinct, seconds, at);
        moments[at] =
            (struct moment){isnan(seconds) && at > 0 ? moments[at - 1].seconds : seconds, NAN};
    }
    for (size_t at = count - 1; at > 0; at--)
        moments[at - 1] = isnan(moments[at - 1].seconds) ? moments[at] : moments[at - 1];
    return distinct.count >= FEWEST_TIMESTAMPS;
}

static bool find_timestamps(struct encoder *encoder)
{
    const csvm_frame *frame = encoder->frame;
    struct moment *moments = NULL;
    for (const struct frame_column *cells = frame->columns; cells < frame->columns + frame->count;
         cells++) {
        if (!cells->cells || (cells->word_count < FEWEST_TIMESTAMPS && !cells->is_time) ||
            cells == encoder->plan->label->cells)
            continue;
        if (!moments && !(moments = pool_take(encoder->context, &encoder->pool, encoder->rows.count,
                                              sizeof *moments)))
            return false;
        if (try_timestamps(encoder, cells, moments)) {
            encoder->sheet.moments = moments;
            list_add(&encoder->findings.lists[TIMES], "%.100s",
                     *cells->name ? cells->name : "the unnamed column");
            break;
        }
    }
    return true;
}

static bool take_times(struct encoder *encoder)
{
    struct timing *timing = &encoder->columns.label.timing;
    struct sheet placed = {0};
    for (size_t i = 0; i < timing->columns.count; i++)
        list_add(&encoder->findings.lists[TIMES], "%.100s", timing->columns.items[i]);
    timing->is_plain = has_plain_times(encoder->context, encoder->frame, timing);
    if (!history_place(encoder->context, &encoder->history, &encoder->pool, encoder->frame,
                       &placed))
        return false;
    for (size_t at = 0; at < encoder->rows.count; at++) {
        ((struct moment *)placed.moments)[at] = placed.moments[selected(encoder->rows, at)];
        placed.series[at] = placed.series[selected(encoder->rows, at)];
    }
    encoder->sheet.moments = placed.moments;
    encoder->sheet.series = placed.series;
    return timing->ahead.count == 0 ||
           derive_forecast(&encoder->findings, &encoder->pool, encoder->plan->encoding,
                           &encoder->history, &encoder->columns, &encoder->sheet);
}

struct timed_row {
    double seconds;
    const char *series;
    size_t row;
};

static int by_time(const void *a, const void *b)
{
    const struct timed_row *row = a;
    const struct timed_row *other = b;
    int order = compare_doubles(&row->seconds, &other->seconds);
    order = order != 0 ? order : strcmp(row->series, other->series);
    return order != 0 ? order : (row->row > other->row) - (row->row < other->row);
}

/* The sheet's rows that have a time and some label, so that their order in the frame is no matter.
 */
static bool order_by_time(struct encoder *encoder, struct selection *order)
{
    const struct sheet *sheet = &encoder->sheet;
    size_t width = larger(columns_horizons(&encoder->columns), 1);
    struct timed_row *timed =
        pool_take(encoder->context, &encoder->pool, sheet->rows, sizeof *timed);
    size_t *rows = pool_take(encoder->context, &encoder->pool, sheet->rows, sizeof *rows);
    if (!timed || !rows)
        return false;
    *order = (struct selection){rows, 0};
    for (size_t row = 0; row < sheet->rows; row++) {
        bool has_label = false;
        for (size_t i = 0; i < width; i++)
            has_label |= !isnan(sheet->labels[row * width + i]);
        if (has_label && !isnan(sheet->moments[row].seconds))
            timed[order->count++] = (struct timed_row){
                sheet->moments[row].seconds, encoder->history.series[sheet->series[row]].name, row};
    }
    qsort(timed, order->count, sizeof *timed, by_time);
    for (size_t at = 0; at < order->count; at++)
        rows[at] = timed[at].row;
    return order->count > 0 ||
           fail(encoder->context, CSVM_BAD_INPUT, "%s: no row has both a time and a label",
                frame_name(encoder->frame));
}

/* A weight, or the number of a group, for each row of the data. NULL on failure. */
static const double *side_values(struct encoder *encoder, const struct request *request,
                                 struct selection order)
{
    csvm_context *context = encoder->context;
    bool is_weight = request == encoder->plan->weights;
    const struct frame_column *cells = request->cells;
    struct column codes = {.missing = request->column.missing};
    struct decoder decoder;
    struct dictionary groups = {.folds = true};
    double *values = decoder_open(context, &decoder, &codes)
                         ? pool_take(context, &encoder->pool, order.count, sizeof *values)
                         : NULL;
    if (cells->doubt && is_weight)
        fail_in_column(context, encoder->frame, cells, cells->doubt_line, "%s", cells->doubt);
    for (size_t at = 0; values && context_ok(context) && at < order.count; at++) {
        size_t row = selected(encoder->rows, selected(order, at));
        char room[NUMBER_SIZE];
        struct word word = {.text = frame_text(cells, row, room),
                            .number = frame_number(cells, row)};
        values[at] =
            is_weight || !isnan(word.number) ? decode_word(context, &decoder, &word)
            : is_gap_word(word.text) || lexicon_find(context, &decoder.codes, word.text) != NO_WORD
                ? NAN
                : 0;
        if (is_weight ? !(values[at] >= 0 && values[at] != UNKNOWN) : isnan(values[at]))
            fail_in_column(context, encoder->frame, cells, frame_line(encoder->frame, row),
                           "every row needs a %s, which '%.60s' is not",
                           is_weight ? "weight, 0 or more" : "group", word.text);
        else if (!is_weight)
            values[at] = dictionary_add(context, &groups, word.text, (uint32_t)groups.count);
    }
    decoder_close(&decoder);
    dictionary_free(&groups);
    return context_ok(context) ? values : NULL;
}

static csvm_data *make_data(struct encoder *encoder, struct selection order)
{
    csvm_context *context = encoder->context;
    const struct plan *plan = encoder->plan;
    csvm_data *data =
        expand_sheet(context, encoder->frame->file, &encoder->columns, &encoder->sheet, order);
    const double *values = NULL;
    if (!data)
        return NULL;
    data->columns = columns_copy(context, &data->storage, &encoder->columns);
    for (size_t h = 0; h < columns_horizons(&encoder->columns); h++)
        data->horizon = fmax(data->horizon, columns_horizon(&encoder->columns, h));
    if (context_ok(context) && plan->weights &&
        (values = side_values(encoder, plan->weights, order)))
        data_set_weights(context, data, values);
    if (context_ok(context) && plan->groups && (values = side_values(encoder, plan->groups, order)))
        data_set_numbered_groups(context, data, values);
    return data;
}

static csvm_data *finish(struct encoder *encoder, csvm_data *data)
{
    findings_free(&encoder->findings);
    history_close(&encoder->history);
    pool_free(&encoder->pool);
    if (context_ok(encoder->context))
        return data;
    data_free(data);
    return NULL;
}

static bool start(csvm_context *context, const struct plan *plan, struct encoder *encoder)
{
    const csvm_frame *frame = plan->frame;
    *encoder = (struct encoder){context,
                                plan,
                                frame,
                                .findings = {context, frame},
                                .rows = {NULL, frame->rows},
                                .history = {&encoder->columns}};
    return frame->rows > 0 ||
           fail(context, CSVM_BAD_INPUT, "%s: no rows below the header", frame_name(frame));
}

csvm_data *encode_to_train(csvm_context *context, const struct plan *plan)
{
    struct encoder encoder;
    bool has_time = plan->label->column.timing.columns.count > 0;
    bool ok = start(context, plan, &encoder) && fit_label(&encoder, false) &&
              select_labelled(&encoder) && fit_features(&encoder);
    struct selection order = {NULL, encoder.sheet.rows};
    if (ok && has_time)
        ok = take_times(&encoder) && order_by_time(&encoder, &order);
    else if (ok && !plan->groups)
        ok = find_timestamps(&encoder);
    csvm_data *data = ok ? make_data(&encoder, order) : NULL;
    encoder.findings.skipped = plan->frame->rows - order.count;
    if (data && context_ok(context))
        tell_findings(&encoder.findings, &encoder.columns.label, order.count);
    return finish(&encoder, data);
}

csvm_data *encode_labels(csvm_context *context, const struct plan *plan)
{
    struct encoder encoder;
    plan->label->column.is_real = plan->label->column.wraps = true;
    /* A ring that was given has its words even if no row has one. */
    bool ok = start(context, plan, &encoder) && fit_label(&encoder, true) &&
              raise_doubts(&encoder.findings);
    const double *labels = encoder.sheet.labels;
    ok = ok && sheet_open(context, &encoder.pool, &encoder.sheet, plan->frame->rows, 0);
    for (size_t row = 0; ok && row < plan->frame->rows; row++)
        encoder.sheet.lines[row] = row + 1;
    encoder.sheet.labels = labels;
    encoder.columns.label =
        (struct column){encoder.columns.label.name, encoder.columns.label.period,
                        .words = encoder.columns.label.words};
    return finish(&encoder, ok ? make_data(&encoder, encoder.rows) : NULL);
}
