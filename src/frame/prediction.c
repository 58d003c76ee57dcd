#include "frame/prediction.h"

#include <string.h>

#include "data/angles.h"
#include "data/extremes.h"
#include "frame/findings.h"
#include "model/model.h"

static size_t count_inputs(const struct columns *columns)
{
    size_t count = 0;
    while (count < columns->count && columns->features[count].derivation == AS_GIVEN)
        count++;
    return count;
}

static bool check_model(csvm_context *context, const csvm_model *model)
{
    return is_table(model->columns) ||
           fail(context, CSVM_BAD_OPTION, "the model was not trained on a table");
}

struct words predictor_names(csvm_context *context, struct pool *pool, const csvm_model *model)
{
    const struct columns *columns = model->columns;
    struct words names = {0};
    bool ok = check_model(context, model);
    for (size_t c = 0, count = ok ? count_inputs(columns) : 0; ok && c < count; c++)
        ok = words_add(context, pool, &names, columns->features[c].name);
    return ok ? names : (struct words){0};
}

static const struct frame_column *need(csvm_context *context, struct predictor *predictor,
                                       const char *name, unsigned char needs)
{
    const struct frame_column *cells = frame_require(context, predictor->frame, name);
    if (cells)
        predictor->needs[cells->position] |= needs;
    return cells;
}

static bool open_input(csvm_context *context, struct predictor *predictor,
                       const struct column *column, bool may_lack)
{
    struct input *input = &predictor->inputs[predictor->count++];
    if (may_lack && !frame_has(context, predictor->frame, column->name))
        return true;
    input->cells = frame_require(context, predictor->frame, column->name);
    /* "MM" must not stand in for "mm" too. */
    if (input->cells && !may_lack && predictor->needs[input->cells->position])
        return fail_in_column(context, predictor->frame, input->cells, 0,
                              "the model has two columns of this name, in different letter case; "
                              "the table needs both, as they were spelled");
    if (!input->cells || !decoder_open(context, &input->decoder, column))
        return false;
    input->decoder.is_format_1 = !may_lack && column->blank == BLANK_IS_MEAN;
    predictor->needs[input->cells->position] |=
        NEEDS_CELLS | (column->words.count == 0 ? HAS_NUMBERS : 0);
    return true;
}

static bool take_settings(csvm_context *context, struct predictor *predictor,
                          const csvm_encoding *encoding)
{
    for (const struct setting *code = first_setting(encoding, CSVM_SET_MISSING); code;
         code = next_setting(code)) {
        const struct frame_column *cells =
            code->column ? frame_require(context, predictor->frame, code->column) : NULL;
        for (struct input *input = predictor->inputs;
             context_ok(context) && input < predictor->inputs + predictor->count; input++)
            if (input->cells && (!code->column || input->cells == cells))
                decoder_add_code(context, &input->decoder, code->value);
    }
    for (const struct setting *keep = first_setting(encoding, CSVM_SET_KEEP); keep;
         keep = next_setting(keep))
        predictor->kept_count++;
    predictor->kept =
        pool_take(context, &predictor->storage, predictor->kept_count, sizeof(void *));
    const struct frame_column **kept = predictor->kept;
    for (const struct setting *keep = first_setting(encoding, CSVM_SET_KEEP);
         keep && context_ok(context); keep = next_setting(keep))
        *kept++ = need(context, predictor, keep->column, NEEDS_CELLS | NEEDS_TEXT);
    const struct setting *format = last_setting(encoding, CSVM_SET_TIME_FORMAT);
    predictor->timed = *predictor->columns;
    predictor->timed.label.timing.format =
        format ? format->value : predictor->timed.label.timing.format;
    predictor->history.columns = &predictor->timed;
    predictor->wants_latest = first_setting(encoding, CSVM_SET_LATEST) != NULL;
    predictor->wants_late_labels = first_setting(encoding, CSVM_SET_LATE_LABELS) != NULL;
    if (predictor->wants_latest && columns_horizons(predictor->columns) == 0)
        return fail(context, CSVM_BAD_OPTION,
                    "{latest} needs a model that was trained with {ahead}");
    return context_ok(context);
}

bool predictor_open(csvm_context *context, struct predictor *predictor, const csvm_frame *frame,
                    const csvm_encoding *encoding, const csvm_model *model)
{
    const struct columns *columns = model->columns;
    *predictor =
        (struct predictor){frame, columns, model->labels != NULL, .period = model->ring.period};
    if (!check_model(context, model))
        return false;
    size_t features = count_inputs(columns);
    predictor->inputs =
        pool_take_zeroed(context, &predictor->storage, features + 1, sizeof *predictor->inputs);
    predictor->needs = pool_take_zeroed(context, &predictor->storage, frame->count, 1);
    bool ok = context_ok(context);
    for (size_t c = 0; ok && c < features; c++)
        ok = open_input(context, predictor, &columns->features[c], false);
    ok = ok && open_input(context, predictor, &columns->label, true);
    const struct timing *timing = &columns->label.timing;
    for (size_t i = 0; ok && timing->ahead.count > 0 && i <= timing->columns.count; i++) {
        const char *name = i < timing->columns.count ? timing->columns.items[i] : timing->by;
        ok = !name || need(context, predictor, name, NEEDS_CELLS | NEEDS_TEXT);
    }
    return ok && take_settings(context, predictor, encoding);
}

static enum lapse judge_angle(const struct column *column, double period, double angle)
{
    if (column->wraps)
        return LAPSES;
    if (!column->has_range)
        return fabs(angle) > period ? NO_DIRECTION : LAPSES;
    bool is_code = angle < column->least - period / 8 && looks_like_code(angle);
    return is_code || !is_direction(angle, period) ? NO_DIRECTION : LAPSES;
}

/* LAPSES if the value is sound. Each cell is judged alone, so that no row depends on another. */
static enum lapse judge(const struct column *column, double period, double value)
{
    if (isnan(value))
        return column->blank == BLANK_IS_USUAL ? LAPSES : NO_VALUE;
    if (column->words.count > 0)
        return value != UNKNOWN ? LAPSES : column_is_text(column) ? NEW_CATEGORY : NO_DIRECTION;
    if (period > 0)
        return judge_angle(column, period, value);
    if (!column->has_range || (value >= column->least && value <= column->greatest))
        return LAPSES;
    if (!column->is_real && is_number_code(value, column->least, column->greatest, true))
        return CODE;
    return fmax(value - column->greatest, column->least - value) > column->greatest - column->least
               ? FAR_OUT
               : LAPSES;
}

/* Among numbers, a word that is no code is a doubt. */
static void doubt_words(struct findings *findings, const struct input *input, const double *values)
{
    const char *items[MOST_NAMED_WORDS];
    struct words unknown = {items, 0};
    size_t first = 0;
    for (size_t row = 0; row < findings->frame->rows && unknown.count < MOST_NAMED_WORDS; row++) {
        if (values[row] != UNKNOWN)
            continue;
        size_t known = 0;
        items[unknown.count] = frame_word(input->cells, row)->text;
        while (strcmp(items[known], items[unknown.count]) != 0)
            known++;
        first = unknown.count == 0 ? row : first;
        unknown.count += known == unknown.count;
    }
    struct text *text = unknown.count > 0
                            ? add_doubt(findings, input->cells, frame_line(findings->frame, first))
                            : NULL;
    if (text)
        explain_unknown_words(findings->context, input->decoder.column, unknown, text);
}

static void count(struct input *input, enum lapse lapse, size_t line)
{
    if (input->counts[lapse]++ == 0)
        input->first_lines[lapse] = line;
}

/* A copy that may be changed. NULL on failure. */
static double *decode_input(csvm_context *context, struct predictor *predictor, struct input *input)
{
    const struct frame_column *cells = input->cells;
    size_t rows = predictor->frame->rows;
    const double *values = decode_cells(context, &predictor->batch, &input->decoder, cells,
                                        (struct selection){NULL, rows});
    return values == cells->cells
               ? pool_copy(context, &predictor->batch, values, rows, sizeof *values)
               : (double *)values;
}

static const double *take_feature(struct findings *findings, struct predictor *predictor,
                                  struct input *input)
{
    struct sheet *sheet = predictor->sheets;
    const struct column *column = input->decoder.column;
    double *values = decode_input(findings->context, predictor, input);
    if (values && column->words.count == 0 && input->cells->word_count > 0)
        doubt_words(findings, input, values);
    for (size_t row = 0; values && row < sheet->rows; row++) {
        enum lapse lapse = judge(column, column->period, values[row]);
        if (lapse == LAPSES)
            continue;
        count(input, lapse, sheet->lines[row]);
        sheet->gaps[row]++;
        values[row] = lapse == CODE || lapse == NO_DIRECTION ? NAN : values[row];
    }
    return values;
}

static bool take_features(csvm_context *context, struct predictor *predictor)
{
    struct findings findings = {context, predictor->frame};
    for (size_t c = 0; context_ok(context) && c + 1 < predictor->count; c++)
        predictor->sheets->values[c] = take_feature(&findings, predictor, &predictor->inputs[c]);
    bool ok = context_ok(context) && raise_doubts(&findings);
    findings_free(&findings);
    return ok;
}

/* A label that is no class stays UNKNOWN, so that its row is scored as wrong, or as off the ring.
 */
static const double *take_labels(csvm_context *context, struct predictor *predictor,
                                 struct input *input)
{
    double *labels = decode_input(context, predictor, input);
    for (size_t row = 0; labels && row < predictor->frame->rows; row++) {
        enum lapse lapse = labels[row] == UNKNOWN
                               ? NEW_CATEGORY
                               : judge(input->decoder.column, predictor->period, labels[row]);
        if (lapse == NEW_CATEGORY || (lapse == NO_DIRECTION && !looks_like_code(labels[row])))
            labels[row] = predictor->has_classes ? UNKNOWN : NAN;
        else if (lapse == NO_DIRECTION || lapse == CODE)
            labels[row] = NAN;
        if (isnan(labels[row]))
            count(input, NO_LABEL, frame_line(predictor->frame, row));
    }
    return labels;
}

static bool take_texts(csvm_context *context, struct predictor *predictor)
{
    struct sheet *sheet = predictor->sheets;
    sheet->text_count = predictor->kept_count;
    sheet->texts = pool_take(context, &predictor->batch, sheet->rows,
                             sheet->text_count * sizeof *sheet->texts);
    for (size_t i = 0; context_ok(context) && i < sheet->rows * sheet->text_count; i++) {
        const struct frame_column *cells = predictor->kept[i % sheet->text_count];
        const struct word *word = frame_word(cells, i / sheet->text_count);
        char room[NUMBER_SIZE];
        const char *text = word ? word->raw : frame_text(cells, i / sheet->text_count, room);
        sheet->texts[i] = text == room ? pool_string(context, &predictor->batch, room) : text;
    }
    return context_ok(context);
}

bool predictor_place(csvm_context *context, struct predictor *predictor)
{
    pool_free(&predictor->batch);
    predictor->sheets[1].rows = 0;
    predictor->given = predictor->frame->rows;
    return sheet_open(context, &predictor->batch, predictor->sheets, predictor->frame->rows,
                      predictor->columns->count) &&
           (columns_horizons(predictor->columns) == 0 ||
            history_place(context, &predictor->history, &predictor->batch, predictor->frame,
                          predictor->sheets));
}

static bool take_history(csvm_context *context, struct predictor *predictor)
{
    struct history *history = &predictor->history;
    struct sheet *sheet = predictor->sheets;
    bool is_wanted = !predictor->wants_latest;
    if (!history_add(context, history, predictor->frame, sheet) ||
        (is_wanted && !history_derive(context, history, &predictor->batch, sheet, 0)) ||
        (is_wanted && predictor->wants_late_labels && sheet->rows > 0 && sheet->present &&
         !history_repeats(context, history, &predictor->batch, sheet, sheet + 1)))
        return false;
    history_trim(history, sheet);
    return true;
}

bool predictor_take(csvm_context *context, struct predictor *predictor)
{
    struct sheet *sheet = predictor->sheets;
    struct input *label = &predictor->inputs[predictor->count - 1];
    bool is_forecast = columns_horizons(predictor->columns) > 0;
    for (size_t row = 0; row < sheet->rows; row++)
        sheet->lines[row] = frame_line(predictor->frame, row);
    if (take_features(context, predictor) && label->cells)
        sheet->labels = take_labels(context, predictor, label);
    bool has_texts = predictor->kept_count > 0 || (is_forecast && predictor->frame->file);
    if (!context_ok(context) || (has_texts && !take_texts(context, predictor)) ||
        (is_forecast && !take_history(context, predictor)))
        return false;
    predictor->given = predictor->wants_latest ? sheet->rows : 0;
    return true;
}

static void warn_of(csvm_context *context, struct predictor *predictor, enum lapse lapse)
{
    static const char *const PHRASES[LAPSES] = {
        [NO_LABEL] = "row(s) have no label, and are not scored",
        [NO_VALUE] = "missing value(s) become the training mean",
        [CODE] = "number(s) are taken for codes that mean no value",
        [NEW_CATEGORY] = "cell(s) hold a category that training never saw",
        [NO_DIRECTION] = "cell(s) are no direction, and count as missing",
        [FAR_OUT] = "value(s) are far outside the training range"};
    struct list columns = {0};
    size_t total = 0;
    size_t line = SIZE_MAX;
    const char *subject = NULL;
    for (struct input *input = predictor->inputs; input < predictor->inputs + predictor->count;
         input++) {
        if (input->counts[lapse] == 0)
            continue;
        list_add(&columns, "'%.60s' (%zu)", input->decoder.column->name, input->counts[lapse]);
        subject = subject ? subject : input->decoder.column->name;
        total += input->counts[lapse];
        line = smaller(line, input->first_lines[lapse]);
        input->counts[lapse] = 0;
    }
    if (total > 0)
        warn_about(context,
                   lapse == FAR_OUT || lapse == NEW_CATEGORY ? CSVM_OUT_OF_RANGE
                                                             : CSVM_VALUES_MISSING,
                   subject, "%s: %zu %s, in %s; the first is at %s %zu",
                   frame_name(predictor->frame), total, PHRASES[lapse], list_end(context, &columns),
                   predictor->frame->file ? "line" : "row", line);
    text_free(&columns.text);
}

bool predictor_finish(csvm_context *context, struct predictor *predictor)
{
    /* A forecast's label is one of its inputs too, and is counted as that. */
    bool is_scored = predictor->frame->file && columns_horizons(predictor->columns) == 0;
    for (enum lapse lapse = is_scored ? NO_LABEL : NO_VALUE; lapse < LAPSES; lapse++)
        warn_of(context, predictor, lapse);
    if (!predictor->wants_latest)
        return context_ok(context);
    predictor->wants_latest = false;
    predictor->given = predictor->sheets[0].rows = 0;
    return history_newest(context, &predictor->history, &predictor->batch, predictor->kept_count,
                          predictor->sheets);
}

csvm_data *predictor_next(csvm_context *context, struct predictor *predictor, size_t most_rows)
{
    bool is_repeat = predictor->given >= predictor->sheets[0].rows;
    const struct sheet *sheet = &predictor->sheets[is_repeat];
    size_t first = predictor->given - (is_repeat ? predictor->sheets[0].rows : 0);
    struct selection rows = {NULL, smaller(most_rows, sheet->rows - first), first};
    if (rows.count == 0)
        return NULL;
    predictor->given += rows.count;
    csvm_data *data =
        expand_sheet(context, predictor->frame->file, predictor->columns, sheet, rows);
    if (data)
        data->is_repeat = is_repeat;
    return data;
}

void predictor_close(struct predictor *predictor)
{
    for (size_t c = 0; c < predictor->count; c++)
        decoder_close(&predictor->inputs[c].decoder);
    history_close(&predictor->history);
    pool_free(&predictor->batch);
    pool_free(&predictor->storage);
}
