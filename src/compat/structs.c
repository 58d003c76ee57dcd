#include "compat/structs.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "data/arrays.h"
#include "kernel/formula.h"
#include "kernel/one_row.h"
#include "learn/ring_choice.h"
#include "model/arcs.h"
#include "model/probability.h"
#include "model/softmax.h"

_Static_assert(sizeof(struct entry) == sizeof(struct svm_node) &&
                   offsetof(struct entry, value) == offsetof(struct svm_node, value),
               "rows are used where they lie");
_Static_assert((int)NU_SVR == (int)CSVM_NU_SVR && (int)CIRCULAR_SVR == (int)CSVM_CIRCULAR_SVR &&
                   (int)LAPLACIAN_KERNEL == (int)CSVM_LAPLACIAN,
               "the two APIs number types and kernels alike");

bool type_fits_structs(int type)
{
    return type_name(type) && outputs_of((csvm_type)type) != &MOMENTS;
}

csvm_data *data_of_problem(csvm_context *context, const struct svm_problem *problem)
{
    size_t count = problem->l > 0 ? (size_t)problem->l : 0;
    struct pool pool = {0};
    struct row *rows = pool_take(context, &pool, count, sizeof *rows);
    for (size_t i = 0; rows && i < count; i++)
        rows[i] = row_up_to_end((const struct entry *)problem->x[i]);
    csvm_data *data = rows ? data_borrow(context, view_of_rows(rows, count), problem->y) : NULL;
    if (data)
        pool_adopt(&data->storage, &pool);
    pool_free(&pool);
    return data;
}

static struct kernel_formula formula_of_parameter(const struct svm_parameter *parameter)
{
    const struct kernel_traits *kernel = kernel_traits(parameter->kernel_type);
    return (struct kernel_formula){.kind = (csvm_kernel)parameter->kernel_type,
                                   .degree = kernel && kernel->has_degree ? parameter->degree : 0,
                                   .gamma = kernel && kernel->has_gamma ? parameter->gamma : 0,
                                   .coef0 = kernel && kernel->has_coef0 ? parameter->coef0 : 0};
}

bool options_of_parameter(csvm_context *context, const struct svm_parameter *parameter,
                          csvm_options *options)
{
    csvm_type type = (csvm_type)(type_fits_structs(parameter->svm_type) ? parameter->svm_type : -1);
    *options = (csvm_options){.type = type,
                              .formula = formula_of_parameter(parameter),
                              .cost = type_has(type, CSVM_USES_COST) ? parameter->C : 0,
                              .nu = type_has(type, CSVM_USES_NU) ? parameter->nu : 0,
                              .epsilon = type_has(type, CSVM_USES_EPSILON) ? parameter->p : 0,
                              .cache_size = parameter->cache_size,
                              .tolerance = parameter->eps,
                              .shrinking = parameter->shrinking != 0,
                              .probability = parameter->probability == 1};
    bool is_weighted = type_name(parameter->svm_type) && type_has(type, CSVM_HAS_CLASSES);
    for (int i = 0; is_weighted && i < parameter->nr_weight; i++)
        if (!options_weigh_class(context, options, parameter->weight_label[i],
                                 parameter->weight[i]))
            return false;
    return true;
}

struct model_decoder decoder_of_model(const struct svm_model *model)
{
    csvm_type type = (csvm_type)model->param.svm_type;
    struct model_decoder decoder = {type, (size_t)model->nr_class};
    if (type_has(type, CSVM_IS_ADDED)) {
        decoder.softmax = model->probA;
        decoder.arc_levels = model->probA ? model->prob_density_marks : NULL;
    } else {
        decoder.sigmoid_a = model->probA;
        decoder.sigmoid_b = model->probB;
        decoder.density_marks =
            type_has(type, CSVM_HAS_CLASSES) || type_has(type, CSVM_IS_REGRESSION)
                ? NULL
                : model->prob_density_marks;
    }
    return decoder;
}

struct member member_of_model(const struct svm_model *model)
{
    csvm_type type = (csvm_type)model->param.svm_type;
    struct member member = member_of_type(type, (size_t)model->nr_class);
    member.formula = formula_of_parameter(&model->param);
    member.centres.count = (size_t)model->l;
    member.class_support = type_is_by_pairs(type) ? model->nSV : NULL;
    member.coefficients = model->sv_coef;
    member.rho = model->rho;
    return member;
}

/* The struct has no field for a ring's angles. A loaded model has no use for the parameters that
 * only training reads, so they are kept there, and this mark in place of `shrinking` says so. */
enum { RING_MARK = 0x52494e47 };

static void export_ring(const csvm_ring *ring, struct svm_parameter *to)
{
    to->shrinking = RING_MARK;
    to->p = ring->period;
    to->nu = ring->offset;
    to->C = ring->least_angle;
}

/* A circular type's labels are its ring. If svm_train made the model, that is the default one. */
static bool import_ring(csvm_context *context, const struct svm_model *from, csvm_model *model)
{
    bool is_marked = from->free_sv && from->param.shrinking == RING_MARK;
    if (!type_has(model->decoder.type, CSVM_IS_CIRCULAR))
        return !is_marked ||
               fail(context, CSVM_BAD_INPUT,
                    "the model's ring would be lost, so saving it needs csvm.h, not svm.h");
    size_t size = model->decoder.class_count;
    csvm_ring *ring = &model->ring;
    if (is_marked)
        *ring = (csvm_ring){(int)size, from->param.p, from->param.nu, from->param.C};
    else if (!ring_by_default(&(csvm_context){0}, "", model->labels, size, ring) ||
             (size_t)ring->size != size ||
             memcmp(ring->labels, model->labels, size * sizeof(double)) != 0)
        *ring = (csvm_ring){.size = (int)size};
    memcpy(ring->labels, model->labels, size * sizeof(double));
    return true;
}

static bool import_member(csvm_context *context, const struct svm_model *from, csvm_model *model)
{
    struct member *member = model->members;
    *member = member_of_model(from);
    struct row *rows = pool_take(context, &model->storage, member->centres.count, sizeof *rows);
    member->centres.rows = rows;
    for (size_t s = 0; rows && s < member->centres.count; s++) {
        const struct entry *entries = (const struct entry *)from->SV[s];
        rows[s] = traits_of_kernel(&member->formula)->is_precomputed ? (struct row){entries, 1}
                                                                     : row_up_to_end(entries);
    }
    return rows != NULL;
}

csvm_model *import_model(csvm_context *context, const struct svm_model *model)
{
    csvm_model *ours =
        model_new(context, (csvm_type)model->param.svm_type, (size_t)model->nr_class);
    if (!ours)
        return NULL;
    ours->decoder = decoder_of_model(model);
    for (size_t c = 0; ours->labels && c < ours->decoder.class_count; c++)
        ours->labels[c] = model->label[c];
    if (import_member(context, model, ours) && import_ring(context, model, ours))
        return ours;
    model_free(ours);
    return NULL;
}

/* Never fewer than the k - 1 that LIBSVM's clients read. */
static size_t exported_columns(const struct svm_model *model)
{
    if (model->nr_class < 1)
        return 0;
    size_t classes = (size_t)model->nr_class;
    return type_name(model->param.svm_type)
               ? larger(classes - 1, coefficient_count((csvm_type)model->param.svm_type, classes))
               : classes - 1;
}

/* `count` values in a block with room for `room`, filled up with zeros. NULL stays NULL. */
static void *duplicate(csvm_context *context, const void *from, size_t count, size_t room,
                       size_t size)
{
    void *block = from ? allocate(context, larger(count, room), size) : NULL;
    return block ? memcpy(block, from, count * size) : NULL;
}

static void export_coefficients(csvm_context *context, const struct member *member,
                                struct svm_model *to)
{
    size_t classes = (size_t)to->nr_class;
    size_t count = member->centres.count;
    to->sv_coef = allocate(context, exported_columns(to), sizeof *to->sv_coef);
    for (size_t k = 0; to->sv_coef && k < exported_columns(to); k++)
        to->sv_coef[k] = k < member->columns
                             ? duplicate(context, member->coefficients[k], count, 0, sizeof(double))
                             : allocate(context, count, sizeof(double));
    to->rho = duplicate(context, member->rho, member->outputs, classes * (classes - 1) / 2,
                        sizeof(double));
    to->nSV = duplicate(context, member->class_support, classes, 0, sizeof(int));
}

static void export_calibration(csvm_context *context, const struct model_decoder *decoder,
                               struct svm_model *to)
{
    size_t pairs = decoder->class_count * (decoder->class_count - 1) / 2;
    if (type_has(decoder->type, CSVM_IS_ADDED)) {
        to->probA = duplicate(context, decoder->softmax, SOFTMAX_PARAMETERS, pairs, sizeof(double));
        to->probB = duplicate(context, decoder->softmax, 0, pairs, sizeof(double));
        if (type_has(decoder->type, CSVM_IS_CIRCULAR))
            to->prob_density_marks =
                duplicate(context, decoder->arc_levels, ARC_LEVELS, 0, sizeof(double));
    } else {
        to->probA = duplicate(context, decoder->sigmoid_a, pairs, 0, sizeof(double));
        to->probB = duplicate(context, decoder->sigmoid_b, pairs, 0, sizeof(double));
        to->prob_density_marks =
            duplicate(context, decoder->density_marks, DENSITY_MARKS, 0, sizeof(double));
    }
}

static void export_labels(csvm_context *context, const csvm_model *model, struct svm_model *to)
{
    to->label = model->labels ? allocate(context, model->decoder.class_count, sizeof(int)) : NULL;
    for (size_t c = 0; to->label && c < model->decoder.class_count; c++) {
        if (is_whole(model->labels[c], INT_MIN, INT_MAX))
            to->label[c] = (int)model->labels[c];
        else
            context_record(context, CSVM_BAD_INPUT,
                           "the model's labels are not integers, so it needs csvm.h, not svm.h");
    }
}

static void point_at_rows(csvm_context *context, const csvm_model *model,
                          const struct svm_problem *problem, struct svm_model *to)
{
    to->sv_indices = allocate(context, model->members->centres.count, sizeof(int));
    for (size_t s = 0; to->sv_indices && s < model->members->centres.count; s++) {
        to->SV[s] = problem->x[model->members->rows[s]];
        to->sv_indices[s] = (int)model->members->rows[s] + 1;
    }
}

/* For a model that was loaded, whose rows are lists of entries. */
static void copy_rows(csvm_context *context, const csvm_model *model, struct svm_model *to)
{
    size_t count = model->members->centres.count;
    size_t nodes = view_size(&model->members->centres) + count;
    struct svm_node *next = count > 0 ? allocate(context, nodes, sizeof *next) : NULL;
    to->free_sv = 1;
    for (size_t s = 0; next && s < count; s++) {
        struct row row = model->members->centres.rows[s];
        to->SV[s] = memcpy(next, row.entries, row.count * sizeof *next);
        next += row.count;
        next++->index = -1;
    }
}

struct svm_model *export_model(csvm_context *context, const csvm_model *model,
                               const struct svm_problem *problem)
{
    if (model->transform || model->columns)
        context_record(context, CSVM_BAD_INPUT, "the model %s, so it needs csvm.h, not svm.h",
                       model->columns ? "has named columns or words" : "scales its rows");
    if (model->decoder.basis || model->members->widths)
        context_record(
            context, CSVM_BAD_INPUT,
            "the model has widths, or is by least squares, so it needs csvm.h, not svm.h");
    struct svm_model *to = context_ok(context) ? allocate(context, 1, sizeof *to) : NULL;
    if (!to)
        return NULL;
    to->param = (struct svm_parameter){.svm_type = (int)model->decoder.type,
                                       .kernel_type = (int)model->members->formula.kind,
                                       .degree = model->members->formula.degree,
                                       .gamma = model->members->formula.gamma,
                                       .coef0 = model->members->formula.coef0};
    if (!problem && model->ring.size > 0)
        export_ring(&model->ring, &to->param);
    to->nr_class = (int)model->decoder.class_count;
    to->l = (int)model->members->centres.count;
    export_coefficients(context, model->members, to);
    export_calibration(context, &model->decoder, to);
    export_labels(context, model, to);
    to->SV = allocate(context, model->members->centres.count, sizeof(struct svm_node *));
    if (to->SV && problem)
        point_at_rows(context, model, problem, to);
    else if (to->SV)
        copy_rows(context, model, to);
    if (context_ok(context))
        return to;
    free_exported(to);
    free(to);
    return NULL;
}

void free_exported(struct svm_model *model)
{
    if (model->free_sv && model->l > 0 && model->SV)
        free(model->SV[0]);
    for (size_t k = 0; model->sv_coef && k < exported_columns(model); k++)
        free(model->sv_coef[k]);
    free(model->SV);
    free(model->sv_coef);
    free(model->rho);
    free(model->probA);
    free(model->probB);
    free(model->prob_density_marks);
    free(model->sv_indices);
    free(model->label);
    free(model->nSV);
    *model = (struct svm_model){.param = model->param,
                                .nr_class = model->nr_class,
                                .l = model->l,
                                .free_sv = model->free_sv};
}
