#include "learn/ring_choice.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "data/angles.h"
#include "data/columns.h"
#include "learn/sectors.h"

enum { DEGREES = 360 };

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* The number in a span, which need not end where a number would: in "1..12" it is "1", not "1.". */
static bool parse_span(const char *start, const char *end, double *value)
{
    char number[2 * NUMBER_SIZE] = "";
    if ((size_t)(end - start) >= sizeof number)
        return false;
    memcpy(number, start, (size_t)(end - start));
    const char *first = skip_blanks(number);
    const char *last = parse_number(first, value);
    return last != first && *skip_blanks(last) == '\0' && isfinite(*value);
}

static bool add_item(csvm_context *context, const char *start, const char *end, csvm_ring *ring)
{
    const char *dots = memmem(start, (size_t)(end - start), "..", 2);
    double first = 0;
    double last = 0;
    if (!parse_span(start, dots ? dots : end, &first) ||
        !parse_span(dots ? dots + 2 : start, end, &last) || (dots && dots[2] == '.') ||
        (dots && (first != floor(first) || last != floor(last))))
        return fail(context, CSVM_BAD_OPTION,
                    "'%.*s' is neither a number nor a range of whole numbers such as 1..12; words "
                    "need a table, with {label}",
                    (int)(end - start), start);
    if (ring->size + fabs(last - first) >= CSVM_LARGEST_RING)
        return fail(context, CSVM_BAD_OPTION, "a ring has at most %d classes", CSVM_LARGEST_RING);
    for (int i = 0; i <= (int)fabs(last - first); i++)
        ring->labels[ring->size++] = first + (last < first ? -i : i);
    return true;
}

bool ring_parse(csvm_context *context, const char *list, csvm_ring *ring)
{
    *ring = (csvm_ring){0};
    for (const char *item = list, *end = NULL; !end || *end; item = end + 1) {
        end = item + strcspn(item, ",");
        if (!add_item(context, item, end, ring))
            return false;
    }
    if (ring->size < CSVM_SMALLEST_RING)
        return fail(context, CSVM_BAD_OPTION,
                    "a ring needs at least 3 classes; list them, as in 1..8 or 3,1,4,2");
    int repeat = ring_first_repeat(ring);
    return repeat < 0 ||
           fail(context, CSVM_BAD_OPTION, "label %.15g is listed twice", ring->labels[repeat]);
}

/* The labels of a default ring, which are small whole numbers. */
struct tally {
    bool present[CSVM_LARGEST_RING + 1];
    int distinct, greatest;
    int step; /* the greatest common divisor of them all and 360 */
};

static int common_divisor(int a, int b)
{
    while (b > 0) {
        int remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

static bool take_tally(const double *labels, size_t count, struct tally *tally)
{
    *tally = (struct tally){.step = DEGREES};
    for (size_t i = 0; i < count; i++) {
        if (isnan(labels[i]))
            continue;
        if (!is_whole(labels[i], 0, CSVM_LARGEST_RING))
            return false;
        int label = (int)labels[i];
        if (tally->present[label])
            continue;
        tally->present[label] = true;
        tally->distinct++;
        tally->greatest = label > tally->greatest ? label : tally->greatest;
        tally->step = common_divisor(tally->step, label);
    }
    return true;
}

static bool completes_360(const struct tally *tally)
{
    bool comes_round = tally->greatest == DEGREES || (tally->greatest == DEGREES - tally->step &&
                                                      (tally->present[0] || tally->step > 1));
    int places = DEGREES / tally->step;
    return comes_round && places >= CSVM_SMALLEST_RING && 2 * tally->distinct >= places;
}

bool ring_by_default(csvm_context *context, const char *name, const double *labels, size_t count,
                     csvm_ring *ring)
{
    struct tally tally;
    if (!take_tally(labels, count, &tally))
        return fail_about(
            context, CSVM_BAD_INPUT, CSVM_AMBIGUOUS, NULL,
            "%s: the labels are not whole numbers from 0 to 1440, so their ring is not known: give "
            "{period} if they are angles, or list them in order with {ring}",
            name);
    if (tally.present[0] &&
        (tally.greatest == 12 || tally.greatest == 24 || tally.greatest == DEGREES))
        return fail_about(context, CSVM_BAD_INPUT, CSVM_AMBIGUOUS, NULL,
                          "%s: the labels run from 0 to 12, 24 or 360, whose ends may be one "
                          "class: give {period} "
                          "if they are, or {ring} if they are not",
                          name);
    if (completes_360(&tally)) {
        cut_into_sectors(ring, DEGREES, DEGREES / tally.step, labels, count);
        return true;
    }
    int first = tally.present[0] ? 0 : 1;
    int size = tally.greatest - first + 1;
    if (size < CSVM_SMALLEST_RING)
        return fail(
            context, CSVM_BAD_INPUT,
            "%s: the labels make a ring of fewer than 3 classes: list all of its classes with "
            "{ring}, or use {s 0}",
            name);
    if (size > CSVM_LARGEST_RING)
        return fail(context, CSVM_BAD_INPUT,
                    "%s: the labels make a ring of more than 1440 classes: bin them with {period}",
                    name);
    if (2 * tally.distinct < size)
        return fail_about(
            context, CSVM_BAD_INPUT, CSVM_AMBIGUOUS, NULL,
            "%s: under half of the whole numbers up to the greatest label have rows, so the ring "
            "is "
            "not known: give {period} if the labels are angles, or list them with {ring}",
            name);
    *ring = (csvm_ring){.size = size};
    for (int place = 0; place < size; place++)
        ring->labels[place] = first + place;
    return true;
}

bool ring_is_given(const csvm_options *options)
{
    return options->ring.size > 0 || options->period > 0 || options->sectors > 0;
}

static bool check_options(csvm_context *context, const csvm_options *options, const csvm_data *data)
{
    if (options->ring.size > 0 && (options->period > 0 || options->sectors > 0))
        return fail(context, CSVM_BAD_OPTION,
                    "{ring} lists the classes, so it cannot go with {period} or {sectors}");
    if (options->sectors > 0 && options->period == 0)
        return fail(context, CSVM_BAD_OPTION, "{sectors} needs {period}");
    if (ring_is_given(options))
        return true;
    if (!data)
        return fail(context, CSVM_BAD_OPTION, "give the ring with {ring} or {period}");
    return !has_word_labels(data->columns) ||
           fail_about(
               context, CSVM_BAD_INPUT, CSVM_AMBIGUOUS, NULL,
               "%s: the labels are words, so their order is not known: list them with {ring}, "
               "or give {ring compass8}, compass16, weekdays or months",
               data_name(data));
}

/* Copies them, with NaN for the rows of weight 0. */
static bool take_labels(csvm_context *context, const csvm_data *data, const csvm_ring *listed,
                        double *labels)
{
    for (size_t i = 0; i < data->count; i++) {
        labels[i] = NAN;
        if (data_weight(data, i) == 0)
            continue;
        labels[i] = data->labels[i];
        if (!isfinite(labels[i]))
            return fail_at_row(context, data, i, "the label is not finite");
        if (listed->size > 0 && ring_place(listed, labels[i]) < 0)
            return fail_at_row(context, data, i, "label %.15g is not on the ring given by {ring}",
                               labels[i]);
    }
    return true;
}

static bool fit_to_labels(csvm_context *context, const csvm_options *options, const csvm_data *data,
                          const double *labels, csvm_ring *ring)
{
    if (!ring_is_given(options))
        return ring_by_default(context, data_name(data), labels, data->count, ring);
    if (options->period > 0) {
        /* The encoder has put the same questions to the labels that came through it. */
        if (!options->wraps && !data->columns &&
            !check_angle_labels(context, data, labels, options->period))
            return false;
        cut_into_sectors(ring, options->period, options->sectors, labels, data->count);
    }
    if (ring->period > 0 && !ring->is_continuous)
        warn_if_uneven(context, ring, labels, data->count);
    return true;
}

bool ring_choose(csvm_context *context, const csvm_options *options, const csvm_data *data,
                 csvm_ring *ring)
{
    if (!check_options(context, options, data))
        return false;
    *ring = options->ring;
    if (!data) {
        if (options->period > 0)
            cut_into_sectors(ring, options->period, options->sectors, NULL, 0);
        return true;
    }
    double *labels = allocate(context, data->count, sizeof *labels);
    bool ok = labels && take_labels(context, data, ring, labels) &&
              fit_to_labels(context, options, data, labels, ring);
    free(labels);
    return ok;
}
