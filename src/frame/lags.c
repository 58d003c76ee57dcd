#include "frame/lags.h"

#include <string.h>

enum { MOST_LAGS = 1000, TIME_FEATURES = 2, TWO_YEARS = 729 * DAY };

/* In units of a step, or of a twelfth of the longest horizon if that is more. */
static const double USUAL_LAGS[] = {1, 3, 6, 12};
static const double UNITS_PER_HORIZON = 12;

struct deriving {
    struct findings *findings;
    struct columns *columns;
    size_t inputs;
};

static void name_duration(double seconds, bool is_plain, char name[NUMBER_SIZE])
{
    bool is_hours = !is_plain && fmod(seconds, 3600) == 0;
    bool is_minutes = !is_plain && fmod(seconds, 60) == 0;
    portable_format(name, NUMBER_SIZE, "%.9g%s",
                    seconds / (is_hours     ? 3600
                               : is_minutes ? 60
                                            : 1),
                    is_hours     ? "h"
                    : is_minutes ? "m"
                    : is_plain   ? ""
                                 : "s");
}

/* Of the label and of angles, the earlier value counts; of other numbers, how they have changed. */
static void add_lag(struct deriving *deriving, double lag)
{
    struct columns *columns = deriving->columns;
    for (size_t c = 0; c < deriving->inputs; c++) {
        struct column column = columns->features[c];
        if (c > 0 &&
            (column_is_text(&column) || (column.has_range && column.least == column.greatest)))
            continue;
        column.derivation = c == 0 || column.period > 0 ? EARLIER : CHANGE;
        columns->features[columns->count++] =
            (struct column){column.name,
                            column.period,
                            .words = column_is_text(&column) ? column.words : (struct words){0},
                            .blank = column.blank,
                            .derivation = column.derivation,
                            .lag = lag};
    }
    char name[NUMBER_SIZE];
    name_duration(lag, columns->label.timing.is_plain, name);
    list_add(&deriving->findings->lists[DERIVED], "%s before", name);
}

static void add_lags(struct deriving *deriving, const struct setting *given)
{
    const struct columns *columns = deriving->columns;
    double step = columns->label.timing.step;
    double unit = step;
    for (size_t h = 0; h < columns_horizons(columns); h++)
        unit = fmax(unit, step * floor(columns_horizon(columns, h) / UNITS_PER_HORIZON / step));
    for (size_t i = 0; !given && i < sizeof USUAL_LAGS / sizeof *USUAL_LAGS; i++)
        add_lag(deriving, USUAL_LAGS[i] * unit);
    for (; given; given = next_setting(given))
        if (is_period(duration_of(given->value, step)))
            add_lag(deriving, duration_of(given->value, step));
}

static void add_cycles(struct deriving *deriving, const struct sheet *sheet)
{
    struct columns *columns = deriving->columns;
    const struct timing *timing = &columns->label.timing;
    double first = INFINITY;
    double last = -INFINITY;
    for (size_t row = 0; row < sheet->rows; row++) {
        first = fmin(first, sheet->moments[row].seconds);
        last = fmax(last, sheet->moments[row].seconds);
    }
    /* Within one turn of a cycle, its angle would only number the rows. */
    if (!timing->is_plain && timing->step < DAY && last - first >= 2 * DAY) {
        columns->features[columns->count++] =
            (struct column){timing->columns.items[0], 24, .derivation = TIME_OF_DAY};
        list_add(&deriving->findings->lists[DERIVED], "the time of day");
    }
    if (!timing->is_plain && last - first >= TWO_YEARS) {
        columns->features[columns->count++] =
            (struct column){timing->columns.items[0], 12, .derivation = SEASON};
        list_add(&deriving->findings->lists[DERIVED], "the season");
    }
}

static bool check_horizons(csvm_context *context, const csvm_frame *frame,
                           const struct columns *columns, const struct sheet *sheet)
{
    const struct timing *timing = &columns->label.timing;
    size_t horizons = columns_horizons(columns);
    char step[NUMBER_SIZE];
    name_duration(timing->step, timing->is_plain, step);
    for (size_t h = 0; h < horizons; h++) {
        size_t row = 0;
        while (row < sheet->rows && isnan(sheet->labels[row * horizons + h]))
            row++;
        if (row == sheet->rows)
            return fail_in_column(
                context, frame, frame_require(context, frame, timing->columns.items[0]),
                sheet->lines[0],
                "no row has a label %s later in its series, whose usual step is %s; give %s a "
                "multiple of that",
                timing->ahead.items[h], step, spelled(context, "ahead", NULL, NULL).text);
        for (size_t other = 0; other < h; other++)
            if (columns_horizon(columns, other) == columns_horizon(columns, h))
                return fail(context, CSVM_BAD_OPTION, "{ahead}: %s and %s are the same",
                            timing->ahead.items[other], timing->ahead.items[h]);
    }
    return true;
}

bool derive_forecast(struct findings *findings, struct pool *pool, const csvm_encoding *encoding,
                     struct history *history, struct columns *columns, struct sheet *sheet)
{
    csvm_context *context = findings->context;
    if (!history_add(context, history, findings->frame, sheet))
        return false;
    if (!is_period(columns->label.timing.step = history_step(context, history)))
        return fail(context, CSVM_BAD_INPUT, "%s: no series has two times, so nothing is {ahead}",
                    frame_name(findings->frame));
    size_t lags = sizeof USUAL_LAGS / sizeof *USUAL_LAGS;
    for (const struct setting *lag = first_setting(encoding, CSVM_SET_LAGS); lag;
         lag = next_setting(lag))
        lags++;
    size_t most = columns->count * (1 + lags) + TIME_FEATURES;
    if (lags > MOST_LAGS || most > MOST_COLUMNS)
        return fail(context, CSVM_BAD_OPTION, "{lags}: there are too many");
    struct column *features = pool_take(context, pool, most, sizeof *features);
    const double **values = pool_take(context, pool, most, sizeof *values);
    if (!features || !values)
        return false;
    columns->features = memcpy(features, columns->features, columns->count * sizeof *features);
    sheet->values = memcpy(values, sheet->values, columns->count * sizeof *values);
    struct deriving deriving = {findings, columns, columns->count};
    add_lags(&deriving, first_setting(encoding, CSVM_SET_LAGS));
    add_cycles(&deriving, sheet);
    return history_derive(context, history, pool, sheet, 0) &&
           check_horizons(context, findings->frame, columns, sheet);
}
