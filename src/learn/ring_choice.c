#include "learn/ring_choice.h"

#include <string.h>

#include "base/number.h"
#include "data/columns.h"

enum { DEGREES = 360, MOST_WHOLE_SECTORS = 60, USUAL_SECTORS = 16 };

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
                    "need a table, with --label",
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

static void cut_into_sectors(csvm_ring *ring, double period, int sectors)
{
    *ring = (csvm_ring){.size = sectors, .period = period};
    for (int place = 0; place < sectors; place++)
        ring->labels[place] = ring_angle(ring, place);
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

const char *ring_by_default(const double *labels, size_t count, csvm_ring *ring)
{
    struct tally tally;
    if (!take_tally(labels, count, &tally))
        return "the labels are not whole numbers from 0 to 1440, so their ring is not known: give "
               "--period if they are angles, or list them in order with --ring";
    if (tally.present[0] &&
        (tally.greatest == 12 || tally.greatest == 24 || tally.greatest == DEGREES))
        return "the labels run from 0 to 12, 24 or 360, whose ends may be one class: give --period "
               "if they are, or --ring if they are not";
    if (completes_360(&tally)) {
        cut_into_sectors(ring, DEGREES, DEGREES / tally.step);
        ring->labels[0] = tally.present[DEGREES] ? DEGREES : 0;
        return NULL;
    }
    int first = tally.present[0] ? 0 : 1;
    int size = tally.greatest - first + 1;
    if (size < CSVM_SMALLEST_RING)
        return "the labels make a ring of fewer than 3 classes: list all of its classes with "
               "--ring, or use -s 0";
    if (size > CSVM_LARGEST_RING)
        return "the labels make a ring of more than 1440 classes: bin them with --period";
    if (2 * tally.distinct < size)
        return "under half of the whole numbers up to the greatest label have rows, so the ring is "
               "not known: give --period if the labels are angles, or list them with --ring";
    *ring = (csvm_ring){.size = size};
    for (int place = 0; place < size; place++)
        ring->labels[place] = first + place;
    return NULL;
}

/* Into how many equal steps, each landing on a label, the labels cut the period; 0 for none. */
static int label_grid(const csvm_data *data, double period)
{
    int steps = 1;
    for (size_t i = 0; i < data->count; i++) {
        int finer = steps;
        while (fabs(remainder(data->labels[i] * finer / period, 1)) > 1e-5) {
            finer += steps;
            if (finer > CSVM_LARGEST_RING)
                return 0;
        }
        steps = finer;
    }
    return steps;
}

static void warn_if_uneven(csvm_context *context, const csvm_data *data, const csvm_ring *ring)
{
    int steps = label_grid(data, ring->period);
    if (steps > 1 && steps % ring->size != 0)
        context_warn(context,
                     "the labels come in steps of %g, which %d sectors split unevenly; a number "
                     "of --sectors that divides %d would not",
                     ring->period / steps, ring->size, steps);
}

static bool check_labels(csvm_context *context, const csvm_data *data, const csvm_ring *ring)
{
    for (size_t i = 0; i < data->count; i++) {
        if (!isfinite(data->labels[i]))
            return fail_at_row(context, data, i, "the label is not finite");
        if (ring && ring_place(ring, data->labels[i]) < 0)
            return fail_at_row(context, data, i, "label %.15g is not on the ring given by --ring",
                               data->labels[i]);
    }
    return true;
}

bool ring_is_given(const csvm_options *options)
{
    return options->ring.size > 0 || options->period > 0 || options->sectors > 0;
}

static bool given_ring(csvm_context *context, const csvm_options *options, csvm_ring *ring)
{
    double period = options->period;
    if (options->ring.size > 0 && (period > 0 || options->sectors > 0))
        return fail(context, CSVM_BAD_OPTION,
                    "--ring lists the classes, so it cannot go with --period or --sectors");
    if (options->sectors > 0 && period == 0)
        return fail(context, CSVM_BAD_OPTION, "--sectors needs --period");
    int usual =
        is_whole(period, CSVM_SMALLEST_RING, MOST_WHOLE_SECTORS) ? (int)period : USUAL_SECTORS;
    if (period > 0)
        cut_into_sectors(ring, period, options->sectors > 0 ? options->sectors : usual);
    else
        *ring = options->ring;
    return true;
}

bool ring_choose(csvm_context *context, const csvm_options *options, const csvm_data *data,
                 csvm_ring *ring)
{
    if (ring_is_given(options)) {
        if (!given_ring(context, options, ring) || (data && !check_labels(context, data, ring)))
            return false;
        if (data && ring->period > 0)
            warn_if_uneven(context, data, ring);
        return true;
    }
    if (!data)
        return fail(context, CSVM_BAD_OPTION, "give the ring with --ring or --period");
    if (has_word_labels(data->columns))
        return fail(context, CSVM_BAD_INPUT,
                    "%s: the labels are words, so their order is not known: list them with --ring, "
                    "or give --ring compass8, compass16, weekdays or months",
                    data_name(data));
    if (!check_labels(context, data, NULL))
        return false;
    const char *fault = ring_by_default(data->labels, data->count, ring);
    return !fault || fail(context, CSVM_BAD_INPUT, "%s: %s", data_name(data), fault);
}
