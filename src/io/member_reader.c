#include "io/member_reader.h"

#include <limits.h>
#include <math.h>

#include "base/number.h"
#include "io/reader.h"
#include "kernel/formula.h"
#include "kernel/precomputed.h"

static bool take_kernel(csvm_context *context, const struct header *header,
                        struct kernel_formula *formula)
{
    const double *kind = header_values(context, header, KEY_KERNEL_TYPE, 1);
    if (!kind)
        return false;
    formula->kind = (csvm_kernel)*kind;
    if (traits_of_kernel(formula)->has_degree) {
        const double *degree = header_integers(context, header, KEY_DEGREE, 1, 0, INT_MAX);
        formula->degree = degree ? (int)*degree : 0;
    }
    if (traits_of_kernel(formula)->has_gamma &&
        header_copy(context, header, KEY_GAMMA, 1, &formula->gamma) && formula->gamma < 0)
        return header_refuse(context, header, KEY_GAMMA, "gamma < 0");
    if (traits_of_kernel(formula)->has_coef0)
        header_copy(context, header, KEY_COEF0, 1, &formula->coef0);
    return context_ok(context);
}

static bool take_class_support(csvm_context *context, const struct header *header, double total,
                               struct member *member)
{
    if (!member->class_support)
        return true;
    const double *counts =
        header_integers(context, header, KEY_NR_SV, member->groups, 0, MOST_ROWS);
    for (size_t c = 0; counts && c < member->groups; c++) {
        member->class_support[c] = (int)counts[c];
        total -= counts[c];
    }
    return counts && (total == 0 ||
                      header_refuse(context, header, KEY_NR_SV, "nr_sv does not sum to total_sv"));
}

/* Programs end each row with a blank and a newline, so their model is whole only if it ends with
 * one. A first row without the blank shows a model made by hand, which may well lack its last
 * newline. */
static bool is_made_by_hand(csvm_context *context, struct source *source, size_t total)
{
    if (total < 2 || !source_fill(context, source))
        return false;
    struct source ahead = *source;
    struct line first;
    return source_take(&ahead, &first) && first.end > first.start && first.end[-1] != ' ';
}

static bool check_ending(csvm_context *context, const struct source *source, bool is_by_hand)
{
    if (!source->lacked_newline || source->next != source->whole)
        return true;
    if (!is_by_hand)
        return fail_at_line(context, source->name, source->lines_taken,
                            "the model is cut short, since its last line has no newline");
    context_warn(context, "%s ends without a newline, so its last row may be cut short",
                 source->name);
    return true;
}

/* Each row starts with `numbers` numbers. Memory follows the rows that are there, not the count
 * that the header claims. NULL on failure. */
static csvm_data *read_block(csvm_context *context, const struct header *header,
                             struct source *source, size_t numbers)
{
    const double *claimed = header_integers(context, header, KEY_TOTAL_SV, 1, 0, MOST_ROWS);
    size_t total = claimed ? (size_t)*claimed : 0;
    bool is_by_hand = is_made_by_hand(context, source, total);
    csvm_data *rows = claimed ? data_new(context, source->name, numbers) : NULL;
    bool ok = rows && read_rows(context, source, total, rows);
    if (ok && rows->count < total)
        ok = fail_at_line(context, source->name, source->lines_taken + 1,
                          "the model ends after %zu of %zu rows", rows->count, total);
    if (ok && check_ending(context, source, is_by_hand))
        return rows;
    data_free(rows);
    return NULL;
}

static struct view keep_centres(csvm_context *context, csvm_data *rows, csvm_model *model)
{
    pool_adopt(&model->storage, &rows->storage);
    return view_of_rows(
        pool_copy(context, &model->storage, rows->rows, rows->count, sizeof *rows->rows),
        rows->count);
}

/* They are the last numbers before each row's pairs. */
static bool keep_coefficients(csvm_context *context, const csvm_data *rows, csvm_model *model,
                              struct member *member)
{
    bool ok = member_reserve(context, &model->storage, member, rows->count);
    for (size_t s = 0; ok && s < rows->count; s++) {
        const double *numbers = rows->labels + (s + 1) * rows->labels_per_row - member->columns;
        for (size_t column = 0; column < member->columns; column++)
            member->coefficients[column][s] = numbers[column];
        ok = are_finite(numbers, member->columns) ||
             fail_at_row(context, rows, s, "a coefficient is not finite");
    }
    return ok;
}

static bool take_member_keys(csvm_context *context, const struct header *header,
                             const csvm_model *model, struct member *member)
{
    const double *total = header_integers(context, header, KEY_TOTAL_SV, 1, 0, MOST_ROWS);
    if (!total || !take_kernel(context, header, &member->formula))
        return false;
    if (traits_of_kernel(&member->formula)->is_precomputed &&
        (model->transform || member->widths || model->shared_centres.rows))
        return header_refuse(context, header, KEY_KERNEL_TYPE,
                             "a precomputed kernel cannot be scaled or blended");
    return header_copy(context, header, KEY_RHO, member->outputs, member->rho) &&
           take_class_support(context, header, *total, member);
}

static bool read_only_member(csvm_context *context, const struct header *header,
                             struct source *source, csvm_model *model)
{
    struct member *member = model->members;
    csvm_data *rows = take_member_keys(context, header, model, member)
                          ? read_block(context, header, source, member->columns)
                          : NULL;
    if (rows && keep_coefficients(context, rows, model, member))
        member->centres = keep_centres(context, rows, model);
    for (size_t s = 0; rows && context_ok(context) && s < rows->count; s++)
        if (traits_of_kernel(&member->formula)->is_precomputed && !has_serial(&member->centres, s))
            fail_at_row(context, rows, s, "no serial number");
    data_free(rows);
    return context_ok(context);
}

/* Each of its rows is the number of a shared centre, and that centre's coefficients. */
static void read_sharing_member(csvm_context *context, struct source *source, csvm_model *model,
                                struct member *member)
{
    struct header header;
    csvm_data *rows =
        header_read(context, source, &header) && take_member_keys(context, &header, model, member)
            ? read_block(context, &header, source, 1 + member->columns)
            : NULL;
    uint32_t *which = rows && keep_coefficients(context, rows, model, member)
                          ? pool_take(context, &model->storage, rows->count, sizeof *which)
                          : NULL;
    for (size_t s = 0; which && s < rows->count; s++) {
        double number = rows->labels[s * rows->labels_per_row];
        if (is_whole(number, 1, (double)model->shared_centres.count))
            which[s] = (uint32_t)number - 1;
        else
            fail_at_row(context, rows, s, "there is no centre %g", number);
    }
    if (which)
        member->centres = view_select(model->shared_centres, which, rows->count);
    data_free(rows);
    header_free(&header);
}

static bool take_partition(csvm_context *context, const struct header *header, size_t regions,
                           csvm_model *model)
{
    struct partition *partition = &model->partition;
    size_t features = smaller(header->fields[KEY_CUT_FEATURES].count, MOST_CUT_FEATURES);
    size_t count = (regions - 1) * (features + 1);
    const double *indices =
        header_integers(context, header, KEY_CUT_FEATURES, features, 0, INT_MAX);
    const double *planes =
        regions > 1 ? header_values(context, header, KEY_CUT_PLANES, count) : indices;
    if (!indices || !planes)
        return false;
    *partition = (struct partition){
        regions, features,
        .planes = pool_copy(context, &model->storage, planes, count, sizeof *planes)};
    for (size_t j = 0; j < features; j++)
        partition->features[j] = (int)indices[j];
    return context_ok(context);
}

static bool read_sharing_members(csvm_context *context, const struct header *header,
                                 struct source *source, csvm_model *model)
{
    const double *counts = header_integers(context, header, KEY_MEMBERS, 2, 1, MOST_ROWS);
    if (counts && (!model->decoder.basis || counts[0] * counts[1] == 1))
        return header_refuse(context, header, KEY_MEMBERS,
                             "only least squares has members, and then several");
    csvm_data *rows = counts && take_partition(context, header, (size_t)counts[0], model)
                          ? read_block(context, header, source, 1)
                          : NULL;
    if (!rows)
        return false;
    model->shared_centres = keep_centres(context, rows, model);
    data_free(rows);
    for (size_t m = 0; context_ok(context) && m < (size_t)counts[0] * (size_t)counts[1]; m++)
        if (m == 0 || model_add_member(context, model))
            read_sharing_member(context, source, model, &model->members[m]);
    return context_ok(context);
}

bool read_members(csvm_context *context, const struct header *header, struct source *source,
                  csvm_model *model)
{
    const struct field *widths = &header->fields[KEY_WIDTHS];
    if (widths->count > 0)
        model->members->widths =
            pool_copy(context, &model->storage, widths->values, widths->count, sizeof(double));
    model->members->width_count = widths->count;
    return context_ok(context) &&
           (header_has(header, KEY_MEMBERS) ? read_sharing_members
                                            : read_only_member)(context, header, source, model);
}
