#include "data/angles.h"

#include "base/number.h"
#include "base/spelling.h"
#include "data/columns.h"

/* The shares of a turn by which noise may carry many angles past its ends, and a lone one. */
static const double OVERSHOOT = 0.25, LONE_OVERSHOOT = 0.125;

enum { MOST_CODES = 4, FEWEST_REPEATS = 3, MOST_CLASS_NUMBERS = 16 };
enum { FEWEST_CALMS = 8, CALM_RATIO = 4, RAREST_CALMS = 100 };

bool is_direction(double angle, double period)
{
    return fabs(angle) <= (1 + OVERSHOOT) * period;
}

/* The angles, and the run of their extremes that is not set aside as strays. */
struct sample {
    const double *angles;
    size_t count;
    struct extremes extremes;
    const struct counted *least, *greatest;
};

static bool is_kept(const struct sample *sample, double angle)
{
    return angle >= sample->least->value && angle <= sample->greatest->value;
}

static bool are_whole(const struct sample *sample)
{
    for (const double *angle = sample->angles; angle < sample->angles + sample->count; angle++)
        if (is_kept(sample, *angle) && *angle != floor(*angle))
            return false;
    return true;
}

/* Noise spreads over many values, but a code is one value, far off or repeated. A coarse grid from
 * -90 to 180 has one negative value too, but nothing in the second half of the turn. */
static bool is_low_stray(const struct sample *sample, double period)
{
    const struct counted *least = sample->least;
    if (!is_direction(least->value, period))
        return true;
    if (least->value >= 0 || least[1].value < 0)
        return false;
    bool is_far = least->value < -LONE_OVERSHOOT * period;
    if (sample->greatest->value > (0.5 + LONE_OVERSHOOT) * period && sample->extremes.has_more) {
        bool starts_grid = least->value + period > sample->greatest->value &&
                           least[1].value - least->value == least[2].value - least[1].value;
        return !starts_grid && (is_far || least->count >= FEWEST_REPEATS);
    }
    return is_far && looks_like_code(least->value);
}

static bool is_high_stray(const struct sample *sample, double period)
{
    const struct counted *greatest = sample->greatest;
    return !is_direction(greatest->value, period) ||
           (greatest->value > period && greatest[-1].value <= period &&
            greatest->count >= FEWEST_REPEATS);
}

/* False if more values are outside the turn than could be codes. */
static bool set_strays_aside(struct sample *sample, double period, struct angle_doubts *doubts)
{
    sample->least = sample->extremes.values;
    sample->greatest = sample->least + sample->extremes.count - 1;
    doubts->stray_count = 0;
    while (sample->least < sample->greatest && doubts->stray_count <= MOST_CODES) {
        if (is_high_stray(sample, period))
            doubts->strays[doubts->stray_count++] = *sample->greatest--;
        else if (is_low_stray(sample, period))
            doubts->strays[doubts->stray_count++] = *sample->least++;
        else
            return true;
    }
    return doubts->stray_count <= MOST_CODES && is_direction(sample->least->value, period);
}

static bool fills(const struct sample *sample, double period)
{
    return sample->least->value >= 0 && sample->least->value <= period / 6 &&
           sample->greatest->value >= period * 5 / 6 && sample->greatest->value <= period &&
           sample->greatest - sample->least >= 6;
}

/* For angles that cover only a sliver of the ring, next to 0: the unit that they would fill. */
static double smaller_period(const struct sample *sample, double period)
{
    double least = sample->least->value;
    double greatest = sample->greatest->value;
    if (sample->greatest - sample->least < 2 || fmax(-least, greatest) > period / 8)
        return 0;
    bool is_whole_sample = are_whole(sample);
    if (least >= 0 && greatest <= 1)
        return period >= 24 ? 1 : 0;
    if (!is_whole_sample && is_direction(least, 2 * M_PI) && is_direction(greatest, 2 * M_PI))
        return period > 8 * M_PI ? 2 * M_PI : 0;
    if (is_whole_sample && (least == 0 || least == 1) && greatest <= MOST_CLASS_NUMBERS)
        return greatest + 1 - least;
    return fills(sample, 24) ? 24 : is_whole_sample && fills(sample, 36) ? 36 : 0;
}

/* Among tens of degrees, 99 is a code, though it is within the period that was given. */
static double smaller_period_with_code(struct sample *sample, double period,
                                       struct angle_doubts *doubts)
{
    if (sample->least == sample->greatest || !looks_like_code(sample->greatest->value))
        return smaller_period(sample, period);
    sample->greatest--;
    double likely = smaller_period(sample, period);
    if (likely > 0)
        doubts->strays[doubts->stray_count++] = sample->greatest[1];
    else
        sample->greatest++;
    return likely;
}

/* For angles that overflow the ring: the first usual unit that holds them, or 0. */
static double larger_period(struct sample *sample, double period, struct angle_doubts *doubts)
{
    static const double USUAL[] = {2 * M_PI, 12, 24, 36, 360};
    for (size_t i = 0; i < sizeof USUAL / sizeof *USUAL; i++) {
        bool holds = USUAL[i] > period && set_strays_aside(sample, USUAL[i], doubts);
        for (size_t stray = 0; holds && stray < doubts->stray_count; stray++)
            holds = looks_like_code(doubts->strays[stray].value);
        if (holds)
            return USUAL[i];
    }
    return 0;
}

/* Stations write a calm as 0. It shows if north is the period, or else on a fine grid, where 0 is
 * then many times as common as the two directions on each side of it. */
static void find_calms(const struct sample *sample, double period, struct angle_doubts *doubts)
{
    struct extremes turn = {0};
    size_t present = 0;
    size_t first_period = SIZE_MAX;
    for (size_t row = 0; row < sample->count; row++) {
        double angle = sample->angles[row];
        present += is_kept(sample, angle);
        if (angle == period)
            first_period = smaller(first_period, row);
        else if (is_kept(sample, angle))
            extremes_add(&turn, wrapped_angle(angle, period), row);
    }
    const struct counted *zero = turn.values;
    if (turn.count == 0 || zero->value != 0)
        return;
    doubts->has_both_ends =
        first_period != SIZE_MAX && (zero->count >= FEWEST_REPEATS || are_whole(sample));
    size_t neighbour = turn.has_more
                           ? larger(larger(zero[1].count, zero[2].count),
                                    larger(zero[turn.count - 1].count, zero[turn.count - 2].count))
                           : present;
    if (doubts->has_both_ends || (zero->count >= larger(FEWEST_CALMS, CALM_RATIO * neighbour) &&
                                  zero->count * RAREST_CALMS >= present))
        doubts->calms = *zero;
    if (doubts->has_both_ends)
        doubts->calms.first_row = larger(zero->first_row, first_period);
}

bool doubt_angles(const double *angles, size_t count, double period, struct angle_doubts *doubts)
{
    struct sample sample = {angles, count, find_extremes(angles, count)};
    *doubts = (struct angle_doubts){.period = period, .row = SIZE_MAX};
    if (sample.extremes.count == 0)
        return false;
    if (set_strays_aside(&sample, period, doubts)) {
        doubts->likely_period = smaller_period_with_code(&sample, period, doubts);
    } else {
        doubts->beyond =
            is_direction(sample.greatest->value, period) ? *sample.least : *sample.greatest;
        doubts->likely_period = larger_period(&sample, period, doubts);
    }
    if (doubts->beyond.count > 0 && doubts->likely_period == 0)
        doubts->stray_count = 0;
    else
        find_calms(&sample, doubts->likely_period > 0 ? doubts->likely_period : period, doubts);
    if (doubts->beyond.count > 0 || doubts->likely_period > 0)
        doubts->row = (doubts->beyond.count > 0 ? &doubts->beyond : sample.greatest)->first_row;
    if (doubts->calms.count > 0)
        doubts->row = smaller(doubts->row, doubts->calms.first_row);
    for (size_t stray = 0; stray < doubts->stray_count; stray++)
        doubts->row = smaller(doubts->row, doubts->strays[stray].first_row);
    return doubts->row != SIZE_MAX;
}

static const char *unit_of(double period)
{
    return period == 2 * M_PI ? "radians"
           : period == 360    ? "degrees"
           : period == 36     ? "tens of degrees"
           : period == 24     ? "hours"
           : period == 1      ? "turns"
                              : "the numbers of classes";
}

static void explain_causes(const struct angle_doubts *doubts, struct text *text)
{
    double period = doubts->likely_period > 0 ? doubts->likely_period : doubts->period;
    if (doubts->beyond.count > 0)
        text_format(text, "%.15g is one of many angles beyond the period of %.7g; ",
                    doubts->beyond.value, doubts->period);
    else if (doubts->likely_period > 0)
        text_format(text, "the angles fill only a sliver of the period of %.7g; ", doubts->period);
    for (size_t stray = 0; stray < doubts->stray_count; stray++)
        text_format(text, "%.15g is outside the turn of %.7g that the other angles are in; ",
                    doubts->strays[stray].value, period);
    if (doubts->has_both_ends)
        text_format(text, "there are both 0 and %.7g, so 0 may mean calm; ", period);
    else if (doubts->calms.count > 0)
        text_format(text,
                    "0 is far more common than its neighbours (%zu rows), so it may mean calm; ",
                    doubts->calms.count);
}

void explain_angle_doubts(const csvm_context *context, const struct angle_doubts *doubts,
                          const char *column, bool is_label, struct text *text)
{
    explain_causes(doubts, text);
    if (doubts->likely_period > 0) {
        char period[NUMBER_SIZE];
        portable_format(period, sizeof period, "%.7g", doubts->likely_period);
        text_format(
            text, "give %s if they are %s; ",
            spelled(context, is_label ? "period" : "angles", is_label ? NULL : column, period).text,
            unit_of(doubts->likely_period));
    }
    struct text codes = {0};
    for (size_t stray = 0; stray < doubts->stray_count; stray++)
        text_format(&codes, "%s%.15g", stray > 0 ? "," : "", doubts->strays[stray].value);
    if (doubts->calms.count > 0)
        text_add(&codes, doubts->stray_count > 0 ? ",0" : "0");
    if (codes.bytes && column)
        text_format(text, "give %s if that means no direction; ",
                    spelled(context, "missing", column, codes.bytes).text);
    else if (codes.bytes)
        text_format(text, "remove the rows labelled %s if they have no direction; ", codes.bytes);
    text->failed |= codes.failed;
    text_free(&codes);
    text_format(text, "or give %s if all are real directions",
                spelled(context, "wrap", NULL, NULL).text);
}

bool check_angle_labels(csvm_context *context, const csvm_data *data, const double *labels,
                        double period)
{
    struct angle_doubts doubts;
    if (!doubt_angles(labels, data->count, period, &doubts))
        return true;
    struct text text = {0};
    explain_angle_doubts(context, &doubts, NULL, true, &text);
    if (text_check(context, &text))
        fail_at_row(context, data, doubts.row, "%s", text.bytes);
    text_free(&text);
    return false;
}
