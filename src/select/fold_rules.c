#include "select/fold_rules.h"

#include <math.h>
#include <stdlib.h>

#include "select/time_folds.h"

struct group {
    uint32_t id, rank;
    size_t size;
};

static int largest_first(const void *a, const void *b)
{
    const struct group *first = a;
    const struct group *second = b;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->id > second->id) - (first->id < second->id);
}

/* Largest first, each to the fold with the fewest rows. The shuffle settles ties of size. */
static void balance_groups(struct group *groups, size_t count, size_t *loads, size_t fold_count,
                           uint32_t *fold_of_group)
{
    qsort(groups, count, sizeof *groups, largest_first);
    for (size_t i = 0; i < count; i++) {
        uint32_t lightest = 0;
        for (uint32_t fold = 1; fold < fold_count; fold++)
            lightest = loads[fold] < loads[lightest] ? fold : lightest;
        loads[lightest] += groups[i].size;
        fold_of_group[groups[i].id] = lightest;
    }
}

/* Those that the list has rows of, in the order in which the present rows first show them. */
static size_t list_groups(const struct training *training, struct row_list list, uint32_t *sizes,
                          struct group *groups)
{
    const uint32_t *group_of = training->data->groups;
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        sizes[group_of[list.rows[i]]]++;
    for (size_t i = 0; i < training->present.count; i++) {
        uint32_t id = group_of[training->present.rows[i]];
        if (sizes[id] > 0)
            groups[count++] = (struct group){id, 0, sizes[id]};
        sizes[id] = 0;
    }
    return count;
}

/* With fewer groups than folds, some folds are empty. */
static bool cut_groups(const struct learner *learner, struct row_list list, size_t count,
                       struct random *random, struct pool *pool, struct folds *folds)
{
    csvm_context *context = learner->context;
    const csvm_data *data = learner->training->data;
    struct pool scratch = {0};
    struct group *groups = pool_take(context, &scratch, data->group_count, sizeof *groups);
    uint32_t *by_group = pool_take_zeroed(context, &scratch, data->group_count, sizeof *by_group);
    uint32_t *fold_of = pool_take(context, &scratch, list.count, sizeof *fold_of);
    size_t *loads = pool_take_zeroed(context, &scratch, count, sizeof *loads);
    if (context_ok(context)) {
        size_t present = list_groups(learner->training, list, by_group, groups);
        for (size_t i = 0; i < present; i++) {
            groups[i].rank = random_next(random);
            by_group[groups[i].id] = (uint32_t)(((i + 1) * count - 1) / present);
        }
        if (learner->options->folds != CSVM_BLOCKED_FOLDS)
            balance_groups(groups, present, loads, count, by_group);
        for (size_t i = 0; i < list.count; i++)
            fold_of[i] = by_group[data->groups[list.rows[i]]];
        folds_gather(context, list, fold_of, count, pool, folds);
    }
    pool_free(&scratch);
    return context_ok(context);
}

static size_t count_groups(const struct learner *learner, struct row_list list)
{
    const csvm_data *data = learner->training->data;
    bool *seen = data->groups ? allocate(learner->context, data->group_count, sizeof *seen) : NULL;
    size_t count = 0;
    for (size_t i = 0; seen && i < list.count; i++) {
        count += !seen[data->groups[list.rows[i]]];
        seen[data->groups[list.rows[i]]] = true;
    }
    free(seen);
    return count;
}

/* Whether blocks of rows would hold out whole classes, or whole ranges of a number. That is so if
 * nearly all rows are in their class's longest run. But runs that are scattered over a fine ring
 * are trials, which must not be cut. */
static bool is_sorted_by_label(const struct learner *learner, struct row_list list)
{
    const struct training *training = learner->training;
    const double *labels = training->data->labels;
    size_t longest[MOST_CLASSES] = {0};
    size_t in_longest = 0;
    size_t classes = 0;
    bool rises = false;
    bool falls = false;
    for (size_t i = 0, run = 0; i < list.count; i++) {
        uint32_t row = list.rows[i];
        uint32_t last = list.rows[i - (i > 0)];
        uint32_t class = training->class_of_row[row];
        run = class == training->class_of_row[last] ? run + 1 : 1;
        classes += longest[class] == 0;
        in_longest += run > longest[class];
        longest[class] = larger(longest[class], run);
        rises |= labels[row] > labels[last];
        falls |= labels[row] < labels[last];
    }
    if (!type_has(learner->options->type, CSVM_HAS_CLASSES))
        return type_has(learner->options->type, CSVM_IS_REGRESSION) && rises != falls;
    return rises != falls ||
           (10 * in_longest >= 9 * list.count && 4 * classes >= 3 * (size_t)training->ring.size);
}

/* Each class is cut into contiguous blocks. Rows of a class too small for that, and those of a
 * regression, are dealt to the folds in turn. */
static bool cut_sorted(const struct learner *learner, struct row_list list, size_t count,
                       struct pool *pool, struct folds *folds)
{
    csvm_context *context = learner->context;
    struct pool scratch = {0};
    struct folds classes;
    uint32_t *fold_of = pool_take(context, &scratch, list.count, sizeof *fold_of);
    if (fold_of && count > 0 &&
        folds_by_class(context, learner->training, list, &scratch, &classes)) {
        bool has_classes = type_has(learner->options->type, CSVM_HAS_CLASSES);
        for (size_t c = 0, at = 0, dealt = 0; c < classes.count; c++)
            for (size_t i = 0, size = fold_rows(&classes, c).count; i < size; i++)
                fold_of[at++] =
                    (uint32_t)(has_classes && size >= count ? i * count / size : dealt++ % count);
        folds_gather(context, folds_tested(&classes), fold_of, count, pool, folds);
    }
    pool_free(&scratch);
    return context_ok(context);
}

static bool cut_contiguous(const struct learner *learner, struct row_list list, size_t count,
                           struct pool *pool, struct folds *folds)
{
    if (learner->options->folds == CSVM_USUAL_FOLDS && is_sorted_by_label(learner, list))
        return cut_sorted(learner, list, count, pool, folds);
    return folds_cut(learner->context, learner->training, list, count, ALL_TOGETHER, NULL, pool,
                     folds);
}

static bool is_told_to_shuffle(const csvm_options *options)
{
    return options->folds == CSVM_SHUFFLED_FOLDS ||
           (options->folds == CSVM_USUAL_FOLDS && option_is_given(options, CSVM_SEED));
}

/* Rows whose labels lie ahead of them are always cut by time, or they would see the test rows. */
static bool cuts_by_time(const struct learner *learner)
{
    const csvm_options *options = learner->options;
    const csvm_data *data = learner->training->data;
    return options->folds == CSVM_FORWARD_FOLDS || options->gap > 0 || data->horizon > 0 ||
           (data->times && !data->groups && !is_told_to_shuffle(options));
}

static bool cut_times(const struct learner *learner, struct row_list list, size_t count,
                      bool is_forward, struct pool *pool, struct folds *folds)
{
    const csvm_data *data = learner->training->data;
    if (data->groups || learner->options->folds == CSVM_SHUFFLED_FOLDS)
        return fail(learner->context, CSVM_BAD_OPTION,
                    "{folds forward}, {gap} and {ahead} cut the folds by time, so they cannot %s",
                    data->groups ? "keep groups together" : "be shuffled");
    struct time_rule rule = {count, fmax(learner->options->gap, data->horizon), is_forward};
    return cut_by_time(learner->context, data, list, rule, pool, folds);
}

/* Neighbouring rows are often nearly copies, so shuffled folds flatter a model. They are the
 * default only where LIBSVM's answer is expected. */
static bool shuffles(const struct learner *learner)
{
    const csvm_options *options = learner->options;
    if (options->folds != CSVM_USUAL_FOLDS)
        return options->folds == CSVM_SHUFFLED_FOLDS;
    return option_is_given(options, CSVM_SEED) || !(is_table(learner->training->data->columns) ||
                                                    type_has(options->type, CSVM_IS_CIRCULAR));
}

bool validation_folds(const struct learner *learner, struct row_list list, size_t count,
                      struct pool *pool, struct folds *folds)
{
    struct random random = random_seeded(learner->options->seed);
    if (cuts_by_time(learner))
        return cut_times(learner, list, count, false, pool, folds);
    if (count_groups(learner, list) > 1)
        return cut_groups(learner, list, count, &random, pool, folds);
    if (!shuffles(learner))
        return cut_contiguous(learner, list, count, pool, folds);
    return folds_cut(learner->context, learner->training, list, count, ALL_TOGETHER, &random, pool,
                     folds);
}

bool calibration_folds(const struct learner *learner, struct row_list list, size_t count,
                       struct random *random, struct pool *pool, struct folds *folds)
{
    csvm_context *context = learner->context;
    const csvm_options *options = learner->options;
    const struct training *training = learner->training;
    if (cuts_by_time(learner))
        return cut_times(learner, list, count, false, pool, folds);
    /* A generator of its own, so that a grid need not count the draws of earlier folds. */
    struct random ties = random_seeded(options->seed);
    if (count_groups(learner, list) > 1)
        return cut_groups(learner, list, count, &ties, pool, folds);
    if (type_has(options->type, CSVM_IS_ADDED))
        return options->folds == CSVM_SHUFFLED_FOLDS
                   ? folds_cut(context, training, list, count, BY_CLASS, random, pool, folds)
                   : cut_contiguous(learner, list, count, pool, folds);
    if (shuffles(learner))
        return folds_cut(context, training, list, count, ALL_TOGETHER, random, pool, folds);
    /* A pair's list has one class after the other, so its blocks are cut by class. */
    if (type_is_by_pairs(options->type))
        return folds_cut(context, training, list, count, BY_CLASS, NULL, pool, folds);
    return cut_contiguous(learner, list, count, pool, folds);
}

static struct row_list present_rows(const struct training *training, const size_t *rows,
                                    size_t count, uint32_t *to)
{
    size_t kept = 0;
    for (size_t i = 0; to && i < count; i++)
        if (training_has_row(training, rows[i]))
            to[kept++] = (uint32_t)rows[i];
    return (struct row_list){to, kept};
}

static bool take_splits(const struct learner *learner, struct pool *pool, struct folds *folds)
{
    csvm_context *context = learner->context;
    const struct training *training = learner->training;
    const csvm_data *data = training->data;
    size_t tested = 0;
    for (size_t fold = 0; fold < data->split_count; fold++)
        tested += data->splits[fold].test_count;
    if (folds_reserve(context, pool, data->split_count, tested, folds))
        folds->trained = pool_take(context, pool, folds->count, sizeof *folds->trained);
    for (size_t fold = 0; context_ok(context) && fold < folds->count; fold++) {
        csvm_split split = data->splits[fold];
        uint32_t *train = pool_take(context, pool, split.train_count, sizeof *train);
        size_t start = folds->starts[fold];
        folds->trained[fold] = (struct training_runs){
            present_rows(training, split.train, split.train_count, train), {train, 0}};
        folds->starts[fold + 1] =
            start + present_rows(training, split.test, split.test_count, folds->rows + start).count;
    }
    return context_ok(context);
}

static bool cut_folds(const struct learner *learner, size_t count, struct random *random,
                      struct pool *pool, struct folds *folds)
{
    csvm_context *context = learner->context;
    const csvm_data *data = learner->training->data;
    struct row_list all = learner->training->present;
    bool is_grouped = data->groups && !cuts_by_time(learner);
    size_t units = is_grouped ? count_groups(learner, all) : all.count;
    const char *unit = is_grouped ? "group" : "row";
    if (count < 2)
        return fail_about(context, CSVM_BAD_OPTION, CSVM_OUT_OF_RANGE, "v",
                          "cross-validation needs 2 folds or more");
    if (units < 2)
        return fail_about(context, CSVM_BAD_INPUT, CSVM_TOO_FEW_ROWS, NULL,
                          "%s: too few %ss to cross-validate", data_name(data), unit);
    if (count > units)
        warn_about(context, CSVM_TOO_FEW_ROWS, "v",
                   "# folds (%zu) > # %s (%zu), so each %s is left out in turn", count,
                   is_grouped ? "groups" : "data", units, unit);
    count = smaller(count, units);
    bool is_forward = learner->options->folds == CSVM_FORWARD_FOLDS;
    if (cuts_by_time(learner))
        return cut_times(learner, all, smaller(count, units - is_forward), is_forward, pool, folds);
    if (is_grouped)
        return cut_groups(learner, all, count, random, pool, folds);
    if (!shuffles(learner))
        return cut_contiguous(learner, all, count, pool, folds);
    bool by_class = count < units && type_has(learner->options->type, CSVM_HAS_CLASSES);
    return folds_cut(context, learner->training, all, count, by_class ? BY_CLASS : ALL_TOGETHER,
                     random, pool, folds);
}

static bool check_folds(const struct learner *learner, const struct folds *folds)
{
    const csvm_data *data = learner->training->data;
    bool is_usable = folds_tested(folds).count > 0;
    for (size_t fold = 0; fold < folds->count; fold++) {
        struct training_runs runs = fold_training_runs(folds, fold);
        is_usable &= runs.before.count + runs.after.count > 0;
    }
    /* LIBSVM's cut puts every class of one row in the last fold. */
    const char *where = data->split_count > 0 ? "in a split"
                        : folds->trained      ? "beyond the gap"
                                              : "in each class";
    return is_usable || fail_about(learner->context, CSVM_BAD_INPUT, CSVM_TOO_FEW_ROWS, NULL,
                                   "%s: too few rows %s to cross-validate", data_name(data), where);
}

bool choose_folds(const struct learner *learner, size_t count, struct random *random,
                  struct pool *pool, struct folds *folds)
{
    const csvm_data *data = learner->training->data;
    if (!(data->split_count > 0 ? take_splits(learner, pool, folds)
                                : cut_folds(learner, count, random, pool, folds)))
        return false;
    return check_folds(learner, folds);
}

bool automatic_folds(const struct learner *learner, struct random *random, struct pool *pool,
                     struct folds *folds)
{
    const csvm_options *options = learner->options;
    const csvm_data *data = learner->training->data;
    struct row_list all = learner->training->present;
    if (data->split_count > 0 || option_is_given(options, CSVM_AUTO_FOLDS) ||
        options->folds == CSVM_FORWARD_FOLDS)
        return choose_folds(learner, options->auto_folds, random, pool, folds);
    if (all.count < options->auto_folds)
        return fail_about(learner->context, CSVM_BAD_INPUT, CSVM_TOO_FEW_ROWS, NULL,
                          "%s: {auto} needs at least %zu rows", data_name(data),
                          options->auto_folds);
    return validation_folds(learner, all, options->auto_folds, pool, folds) &&
           check_folds(learner, folds);
}
