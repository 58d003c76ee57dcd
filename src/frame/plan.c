#include "frame/plan.h"

#include <string.h>

#include "data/presets.h"
#include "frame/cell.h"

const char *plan_label_name(csvm_context *context, const csvm_encoding *encoding)
{
    const struct setting *label = last_setting(encoding, CSVM_SET_LABEL);
    if (!label)
        context_record(context, CSVM_BAD_OPTION, "a table needs {label}");
    if (first_setting(encoding, CSVM_SET_FEATURES) && first_setting(encoding, CSVM_SET_IGNORE))
        context_record(context, CSVM_BAD_OPTION, "{features} and {ignore} cannot go together");
    if (!first_setting(encoding, CSVM_SET_TIME) &&
        (first_setting(encoding, CSVM_SET_AHEAD) || first_setting(encoding, CSVM_SET_BY) ||
         first_setting(encoding, CSVM_SET_TIME_FORMAT)))
        context_record(context, CSVM_BAD_OPTION, "{ahead}, {by} and {time-format} need {time}");
    if (first_setting(encoding, CSVM_SET_LAGS) && !first_setting(encoding, CSVM_SET_AHEAD))
        context_record(context, CSVM_BAD_OPTION, "{lags} needs {ahead}");
    return label && context_ok(context) ? label->column : NULL;
}

static bool take_word(csvm_context *context, struct plan *plan, struct column *column,
                      const char *word)
{
    if (!*word)
        return fail(context, CSVM_BAD_OPTION, "a word on the ring of '%s' is empty", column->name);
    return words_add(context, &plan->storage, &column->words, word);
}

/* Makes sense of the one or several values that name a ring of words. */
static bool settle_ring(csvm_context *context, struct column *column, const char *option)
{
    const csvm_preset *preset =
        column->words.count == 1 ? preset_named(column->words.items[0]) : NULL;
    if (preset) {
        column->words = (struct words){(const char **)preset->words, preset->count};
        column->period = column->period > 0 ? column->period : preset->period;
    }
    return (column->words.count >= CSVM_SMALLEST_RING &&
            column->words.count <= CSVM_LARGEST_RING) ||
           fail(context, CSVM_BAD_OPTION,
                "%s: for '%s', list from 3 to 1440 words, or give compass8, compass16, weekdays or "
                "months",
                option, column->name);
}

static bool settle_angles(csvm_context *context, struct request *request)
{
    struct column *column = &request->column;
    const char *first = column->words.items[0];
    if (request->use == LEFT_OUT)
        return fail(context, CSVM_BAD_OPTION, "{angles}: '%s' is ignored", column->name);
    request->use = ASKED_FOR;
    if (column->words.count == 1 && is_period(cell_number(first, strlen(first)))) {
        column->period = cell_number(first, strlen(first));
        column->words = (struct words){0};
        return true;
    }
    if (!settle_ring(context, column, spelled(context, "angles", NULL, NULL).text))
        return false;
    column->period = column->period > 0 ? column->period : (double)column->words.count;
    return true;
}

static bool take_column_setting(csvm_context *context, struct plan *plan,
                                const struct setting *setting)
{
    const struct frame_column *cells = frame_require(context, plan->frame, setting->column);
    if (!cells)
        return false;
    struct request *request = &plan->requests[cells->position];
    struct timing *timing = &plan->label->column.timing;
    csvm_setting kind = setting->kind;
    if (request == plan->label &&
        (kind == CSVM_SET_FEATURES || kind == CSVM_SET_IGNORE || kind == CSVM_SET_ANGLES))
        return fail(context, CSVM_BAD_OPTION,
                    "'%s' is the label, so it cannot be in {features}, {ignore} or {angles}; its "
                    "period is {period}",
                    setting->column);
    if (kind == CSVM_SET_TIME || kind == CSVM_SET_BY || kind == CSVM_SET_GROUPS)
        plan->needs[cells->position] |= NEEDS_CELLS | NEEDS_TEXT;
    switch (kind) {
    case CSVM_SET_FEATURES:
        request->use = ASKED_FOR;
        return true;
    case CSVM_SET_IGNORE:
        request->use = LEFT_OUT;
        return true;
    case CSVM_SET_WORDS:
        request->is_words = true;
        return true;
    case CSVM_SET_REAL:
        request->column.is_real = true;
        return true;
    case CSVM_SET_WEIGHTS:
        plan->weights = request;
        return true;
    case CSVM_SET_GROUPS:
        plan->groups = request;
        return true;
    case CSVM_SET_BY:
        timing->by = cells->name;
        request->is_words = true;
        return true;
    case CSVM_SET_TIME:
        return words_add(context, &plan->storage, &timing->columns, cells->name);
    case CSVM_SET_ANGLES:
        return take_word(context, plan, &request->column, setting->value);
    case CSVM_SET_MISSING:
        request->has_own_codes = true;
        return words_add(context, &plan->storage, &request->column.missing, setting->value);
    default:
        return true;
    }
}

static bool take_table_setting(csvm_context *context, struct plan *plan,
                               const struct setting *setting)
{
    struct column *label = &plan->label->column;
    switch (setting->kind) {
    case CSVM_SET_RING:
        return take_word(context, plan, label, setting->value);
    case CSVM_SET_AHEAD:
        return words_add(context, &plan->storage, &label->timing.ahead, setting->value);
    case CSVM_SET_TIME_FORMAT:
        label->timing.format = setting->value;
        return true;
    case CSVM_SET_DECIMAL:
        label->decimal_mark = setting->value;
        return true;
    case CSVM_SET_MISSING:
        for (size_t c = 0; c < plan->frame->count && context_ok(context); c++)
            words_add(context, &plan->storage, &plan->requests[c].column.missing, setting->value);
        return context_ok(context);
    default:
        return true;
    }
}

/* Words take over the period, since the ring that they make has it. */
static bool settle_label(csvm_context *context, struct column *label, csvm_options *options)
{
    label->period = options->period;
    if (label->timing.columns.count > MOST_TIME_COLUMNS)
        return fail(context, CSVM_BAD_OPTION, "{time} takes at most %d columns", MOST_TIME_COLUMNS);
    if (label->words.count == 0)
        return true;
    if (!settle_ring(context, label, spelled(context, "ring", NULL, NULL).text))
        return false;
    options->period = 0;
    options->ring = (csvm_ring){.size = (int)label->words.count, .period = label->period};
    for (size_t place = 0; place < label->words.count; place++)
        options->ring.labels[place] = column_value(label, place);
    return true;
}

static bool is_time_column(const struct plan *plan, const struct request *request)
{
    struct words columns = plan->label->column.timing.columns;
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i] == request->cells->name)
            return true;
    return false;
}

static bool settle_use(csvm_context *context, struct plan *plan, struct request *request,
                       bool has_list)
{
    unsigned char *needs = &plan->needs[request->cells->position];
    bool has_role = request == plan->label || request == plan->weights || request == plan->groups ||
                    is_time_column(plan, request);
    if (request != plan->label && request->column.words.count > 0 &&
        !settle_angles(context, request))
        return false;
    if (request->use == UNSAID)
        request->use = has_role || has_list ? LEFT_OUT
                       : request->is_words && request->cells->name != plan->label->column.timing.by
                           ? ASKED_FOR
                           : UNSAID;
    request->column.wraps =
        (plan->options->wraps || request->column.is_real) && request->column.period > 0;
    *needs |= IS_UNTRAINED | (has_role || request->use != LEFT_OUT ? NEEDS_CELLS : NEEDS_DATES);
    if (request->use != LEFT_OUT)
        return !*request->cells->name || frame_require(context, plan->frame, request->cells->name);
    return has_role || !request->has_own_codes ||
           fail(context, CSVM_BAD_OPTION, "{missing}: '%s' is not used", request->cells->name);
}

bool plan_columns(csvm_context *context, struct plan *plan, const csvm_frame *frame,
                  const csvm_encoding *encoding, csvm_options *options)
{
    *plan = (struct plan){frame, encoding, options};
    const char *name = plan_label_name(context, encoding);
    const struct frame_column *label = name ? frame_require(context, frame, name) : NULL;
    plan->requests = pool_take(context, &plan->storage, frame->count, sizeof *plan->requests);
    plan->needs = pool_take_zeroed(context, &plan->storage, frame->count, 1);
    if (!label || !context_ok(context))
        return false;
    for (size_t c = 0; c < frame->count; c++)
        plan->requests[c] = (struct request){&frame->columns[c], {frame->columns[c].name}};
    plan->label = &plan->requests[label->position];
    plan->label->column.name = name;
    bool ok = true;
    for (const struct setting *setting = encoding->first; ok && setting; setting = setting->next)
        ok = (setting->column ? take_column_setting : take_table_setting)(context, plan, setting);
    ok = ok && settle_label(context, &plan->label->column, options);
    bool has_list = first_setting(encoding, CSVM_SET_FEATURES) != NULL;
    bool has_angles = false;
    for (size_t c = 0; ok && c < frame->count; c++) {
        ok = settle_use(context, plan, &plan->requests[c], has_list);
        has_angles |= plan->requests[c].column.period > 0;
    }
    return ok && (has_angles || !options->wraps || !frame->file ||
                  fail(context, CSVM_BAD_OPTION, "{wrap} needs {period} or {angles}"));
}
