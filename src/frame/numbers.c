/* The rules for numbers: which are codes for no value, and which are wild. */
#include "data/angles.h"
#include "frame/kinds.h"

enum { MOST_STRAYS = 4, FEWEST_TO_JUDGE = 20, ROWS_PER_WILD_CELL = 50 };
static const double LEAST_WILD_RATIO = 5, GREATEST_WILD_RATIO = 1000;

static bool make_gaps(struct fitting *fitting, struct counted stray, enum finding finding)
{
    double *values = pool_copy(fitting->context, fitting->pool, fitting->values,
                               fitting->rows.count, sizeof *values);
    for (size_t at = 0; values && at < fitting->rows.count; at++)
        values[at] = values[at] == stray.value ? NAN : values[at];
    fitting->values = values;
    char code[NUMBER_SIZE];
    list_add(&fitting->findings->lists[finding], "%.7g in %.60s (%zu)", stray.value,
             fitting->column.name, stray.count);
    return values &&
           words_add(fitting->context, fitting->pool, &fitting->column.missing,
                     pool_string(fitting->context, fitting->pool, spell_number(stray.value, code)));
}

/* The run of a column's extremes that is still taken to be real. */
struct run {
    const struct counted *least, *greatest;
};

/* NULL if neither end is a code. A column that holds nothing but one code has no values. */
static const struct counted *find_code(struct run run)
{
    if (run.least == run.greatest)
        return looks_like_code(run.least->value) ? run.least : NULL;
    struct run plain = run;
    while (plain.least < plain.greatest && plain.greatest + MOST_STRAYS > run.greatest &&
           looks_like_code(plain.greatest->value))
        plain.greatest--;
    while (plain.least < plain.greatest && plain.least < run.least + MOST_STRAYS &&
           looks_like_code(plain.least->value))
        plain.least++;
    double least = plain.least->value;
    double greatest = plain.greatest->value;
    if (plain.least == plain.greatest && looks_like_code(least))
        return NULL;
    if (is_number_code(run.least->value, least, greatest, run.least->count > 1))
        return run.least;
    return is_number_code(run.greatest->value, least, greatest, run.greatest->count > 1)
               ? run.greatest
               : NULL;
}

/* How many times the span of the rest a cell must lie beyond them. It grows with the weight of
 * their tails, which shows in their span over their mean deviation: about 6 for a normal sample. */
static double wild_ratio(const struct fitting *fitting, double least, double greatest,
                         size_t *count)
{
    const double *end = fitting->values + fitting->rows.count;
    double sum = 0;
    double deviation = 0;
    *count = 0;
    for (const double *value = fitting->values; value < end; value++) {
        if (*value >= least && *value <= greatest) {
            sum += *value;
            ++*count;
        }
    }
    for (const double *value = fitting->values; value < end; value++)
        if (*value >= least && *value <= greatest)
            deviation += fabs(*value - sum / (double)*count) / (double)*count;
    double tails = (greatest - least) / deviation;
    return fmin(fmax(tails * tails / 5, LEAST_WILD_RATIO), GREATEST_WILD_RATIO);
}

static bool stand_apart(const struct fitting *fitting, struct run rest, double distance,
                        size_t cells)
{
    double span = rest.greatest->value - rest.least->value;
    size_t count = 0;
    return span > 0 && distance > LEAST_WILD_RATIO * span &&
           distance > wild_ratio(fitting, rest.least->value, rest.greatest->value, &count) * span &&
           count >= FEWEST_TO_JUDGE && cells <= larger(count / ROWS_PER_WILD_CELL, 1);
}

/* NULL unless a few cells at the ends stand far apart from all the others. */
static const struct counted *find_wild_cell(const struct fitting *fitting, struct run run)
{
    struct run rest = run;
    size_t cells = 0;
    for (size_t strays = 0; strays < MOST_STRAYS && rest.greatest - rest.least > 1; strays++) {
        double middle = run.least[(run.greatest - run.least) / 2].value;
        bool is_high = rest.greatest->value - middle > middle - rest.least->value;
        const struct counted *stray = is_high ? rest.greatest-- : rest.least++;
        cells += stray->count;
        if (stand_apart(fitting, rest, fabs(stray->value - stray[is_high ? -1 : 1].value), cells))
            return stray;
    }
    return NULL;
}

static void note_range(struct fitting *fitting, double least, double greatest)
{
    fitting->column.has_range = true;
    fitting->column.least = least;
    fitting->column.greatest = greatest;
}

/* Labels on a given ring are all real, and so are those of two classes. */
static bool may_hold_codes(const struct fitting *fitting, const struct extremes *extremes)
{
    const csvm_options *options = fitting->plan->options;
    if (!fitting->is_label)
        return !fitting->column.is_real;
    return !fitting->column.is_real && options->ring.size == 0 && extremes->count > 2;
}

bool fit_numbers(struct fitting *fitting)
{
    bool may_be_wild = !fitting->is_label && fitting->plan->options->scale;
    for (size_t strays = 0;; strays++) {
        struct extremes extremes = find_extremes(fitting->values, fitting->rows.count);
        if (extremes.count == 0) {
            fitting->kind = EMPTY;
            return true;
        }
        struct run run = {extremes.values, extremes.values + extremes.count - 1};
        bool is_judged = strays < (size_t)2 * MOST_STRAYS && may_hold_codes(fitting, &extremes);
        const struct counted *code =
            is_judged && (strays == 0 || extremes.count > 1) ? find_code(run) : NULL;
        const struct counted *stray =
            code || !is_judged || !may_be_wild ? code : find_wild_cell(fitting, run);
        if (!stray) {
            note_range(fitting, run.least->value, run.greatest->value);
            return true;
        }
        if (!make_gaps(fitting, *stray, code ? NUMBER_CODES : WILD_CELLS))
            return false;
    }
}

/* A stray that is spelled as a code is one. The user is asked about all else. */
bool fit_angles(struct fitting *fitting)
{
    struct angle_doubts doubts;
    while (!fitting->column.wraps &&
           doubt_angles(fitting->values, fitting->rows.count, fitting->column.period, &doubts)) {
        const struct counted *stray = doubts.strays;
        while (stray < doubts.strays + doubts.stray_count && !looks_like_code(stray->value))
            stray++;
        if (stray == doubts.strays + doubts.stray_count) {
            struct text *text = add_doubt(fitting->findings, fitting->request->cells,
                                          fitting_line(fitting, doubts.row));
            if (text)
                explain_angle_doubts(fitting->context, &doubts, fitting->column.name,
                                     fitting->is_label, text);
            break;
        }
        if (!make_gaps(fitting, *stray, NUMBER_CODES))
            return false;
    }
    struct extremes extremes = find_extremes(fitting->values, fitting->rows.count);
    double period = fitting->column.period;
    /* All that counts of their range is whether -99 could be a direction. */
    note_range(fitting, extremes.values->value < -period / 8 ? -period : 0, period);
    fitting->kind = extremes.count > 0 ? ANGLES : EMPTY;
    return true;
}
