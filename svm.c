/* svm.h over the layers in src/. That API has no way to return a message, so this file alone
 * prints them, and keeps the log's sink. */
#pragma GCC visibility push(default)
#include "svm.h"
#pragma GCC visibility pop

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compat/structs.h"
#include "io/model_file.h"
#include "kernel/one_row.h"
#include "learn/training.h"
#include "model/probability.h"
#include "select/jobs.h"

typedef void print_function(const char *);

int libsvm_version = LIBSVM_VERSION;

static print_function *_Atomic log_sink;

/* A line at a time, since some sinks copy into a small buffer. */
static void print_log(void *user, const char *text)
{
    (void)user;
    print_function *sink = log_sink;
    if (!sink) {
        fputs(text, stdout);
        fflush(stdout);
    }
    while (sink && *text) {
        char line[MESSAGE_SIZE];
        size_t length = smaller(strcspn(text, "\n") + 1, sizeof line - 1);
        *stpncpy(line, text, length) = '\0';
        text += strlen(line);
        sink(line);
    }
}

static void print_warning(void *user, const char *text)
{
    (void)user;
    fputs(text, stderr);
}

static void begin(csvm_context *context)
{
    *context = (csvm_context){.log = {print_log, NULL}, .warnings = {print_warning, NULL}};
    context_begin(context);
}

static bool finish(const csvm_context *context)
{
    if (!context_ok(context))
        fprintf(stderr, "ERROR: %s\n", context->message);
    return context_ok(context);
}

void svm_set_print_string_function(void (*print_func)(const char *))
{
    log_sink = print_func;
}

/* A problem and its parameters, in our terms. */
struct request {
    csvm_context context;
    csvm_options options;
    csvm_data *data;
    struct random random;
};

static bool open_request(struct request *request, const struct svm_problem *problem,
                         const struct svm_parameter *parameter)
{
    begin(&request->context);
    request->random = (struct random){.host = rand};
    request->data = NULL;
    return options_of_parameter(&request->context, parameter, &request->options) &&
           (!problem || (request->data = data_of_problem(&request->context, problem)));
}

static void close_request(struct request *request)
{
    data_free(request->data);
    free(request->options.weights);
}

/* A fault of the data has details, and so lasts only until this thread's next check. */
static const char *data_fault(struct request *request)
{
    static _Thread_local char message[MESSAGE_SIZE];
    if (context_ok(&request->context) && request->data && request->data->count > 0) {
        struct training training;
        training_open(&request->context, &training, request->data, &request->options);
        training_close(&training);
    }
    if (context_ok(&request->context))
        return NULL;
    if (request->context.topic.cause == CSVM_NU_INFEASIBLE)
        return NU_INFEASIBLE;
    return memcpy(message, request->context.message, sizeof message);
}

const char *svm_check_parameter(const struct svm_problem *prob, const struct svm_parameter *param)
{
    struct request request;
    open_request(&request, prob, param);
    const char *fault = options_fault(&request.options).words;
    if (!fault && param->shrinking != 0 && param->shrinking != 1)
        fault = "shrinking != 0 and shrinking != 1";
    if (!fault && param->probability != 0 && param->probability != 1)
        fault = "probability != 0 and probability != 1";
    if (!fault)
        fault = data_fault(&request);
    close_request(&request);
    return fault;
}

struct svm_model *svm_train(const struct svm_problem *prob, const struct svm_parameter *param)
{
    struct request request;
    csvm_model *ours = NULL;
    if (open_request(&request, prob, param))
        ours = train_model(&request.context, request.data, &request.options, &request.random);
    struct svm_model *model = ours ? export_model(&request.context, ours, prob) : NULL;
    if (model)
        model->param = *param;
    model_free(ours);
    close_request(&request);
    finish(&request.context);
    return model;
}

void svm_cross_validation(const struct svm_problem *prob, const struct svm_parameter *param,
                          int nr_fold, double *target)
{
    struct request request;
    csvm_summary *summary = open_request(&request, prob, param)
                                ? cross_validate(&request.context, request.data, &request.options,
                                                 nr_fold > 0 ? (size_t)nr_fold : 0, &request.random)
                                : NULL;
    for (int i = 0; i < prob->l; i++)
        target[i] = summary ? summary->horizons->held_out[i] : NAN;
    summary_free(summary);
    close_request(&request);
    finish(&request.context);
}

/* Enough that a model built by hand cannot take us outside our own tables. */
static bool check_model(csvm_context *context, const struct svm_model *model)
{
    csvm_type type = (csvm_type)model->param.svm_type;
    if (!type_fits_structs(model->param.svm_type) || !kernel_name(model->param.kernel_type))
        return fail(context, CSVM_BAD_INPUT, "the model's type or kernel is unknown");
    bool is_circular = type_has(type, CSVM_IS_CIRCULAR);
    if (model->l < 0 || model->nr_class < (is_circular ? CSVM_SMALLEST_RING : 1) ||
        model->nr_class > (is_circular ? CSVM_LARGEST_RING : MOST_CLASSES) ||
        (type_has(type, CSVM_HAS_CLASSES) && !model->label) ||
        (type_is_by_pairs(type) && !model->nSV))
        return fail(context, CSVM_BAD_INPUT, "the model's classes are missing or out of range");
    return true;
}

int svm_save_model(const char *model_file_name, const struct svm_model *model)
{
    csvm_context context;
    begin(&context);
    csvm_model *ours = check_model(&context, model) ? import_model(&context, model) : NULL;
    if (ours)
        model_save(&context, ours, model_file_name);
    model_free(ours);
    return finish(&context) ? 0 : -1;
}

struct svm_model *svm_load_model(const char *model_file_name)
{
    csvm_context context;
    begin(&context);
    csvm_model *ours = model_load(&context, model_file_name);
    struct svm_model *model = ours ? export_model(&context, ours, NULL) : NULL;
    model_free(ours);
    finish(&context);
    return model;
}

int svm_get_svm_type(const struct svm_model *model)
{
    return model->param.svm_type;
}

int svm_get_nr_class(const struct svm_model *model)
{
    return model->nr_class;
}

int svm_get_nr_sv(const struct svm_model *model)
{
    return model->l;
}

void svm_get_labels(const struct svm_model *model, int *label)
{
    if (model->label)
        memcpy(label, model->label, (size_t)model->nr_class * sizeof *label);
}

void svm_get_sv_indices(const struct svm_model *model, int *sv_indices)
{
    if (model->sv_indices)
        memcpy(sv_indices, model->sv_indices, (size_t)model->l * sizeof *sv_indices);
}

int svm_check_probability_model(const struct svm_model *model)
{
    struct model_decoder decoder = decoder_of_model(model);
    return type_fits_structs(model->param.svm_type) && decoder_is_calibrated(&decoder);
}

double svm_get_svr_probability(const struct svm_model *model)
{
    if (type_has((csvm_type)model->param.svm_type, CSVM_IS_REGRESSION) && model->probA)
        return model->probA[0];
    fputs("Model doesn't contain information for SVR probability inference\n", stderr);
    return 0;
}

static double decode(csvm_context *context, struct pool *pool, const struct svm_model *model,
                     const double *values, double *probabilities)
{
    struct model_decoder decoder = decoder_of_model(model);
    double *scratch = NULL;
    if (probabilities && decoder_has_probabilities(&decoder))
        scratch = pool_take(context, pool, decoder_scratch(&decoder, true), sizeof *scratch);
    if (!context_ok(context) || !are_finite(values, decoder_outputs(&decoder)))
        return NAN;
    double found = decoder_predict(&decoder, values, scratch, scratch ? probabilities : NULL);
    return type_has(decoder.type, CSVM_HAS_CLASSES) ? model->label[(size_t)found] : found;
}

/* `values` and `probabilities` may be NULL. */
static double predict(const struct svm_model *model, const struct svm_node *x, double *values,
                      double *probabilities)
{
    csvm_context context;
    struct pool pool = {0};
    double prediction = NAN;
    begin(&context);
    if (check_model(&context, model)) {
        struct member member = member_of_model(model);
        const double *kernel_values = kernel_of_one_row(
            &context, &pool, &member.formula, row_up_to_end((const struct entry *)x),
            (const struct entry *const *)model->SV, member.centres.count);
        if (!values)
            values = pool_take(&context, &pool, member.outputs, sizeof *values);
        if (kernel_values && values) {
            member_combine(&member, kernel_values, values);
            prediction = decode(&context, &pool, model, values, probabilities);
        }
    }
    pool_free(&pool);
    finish(&context);
    return prediction;
}

double svm_predict(const struct svm_model *model, const struct svm_node *x)
{
    return predict(model, x, NULL, NULL);
}

double svm_predict_values(const struct svm_model *model, const struct svm_node *x,
                          double *dec_values)
{
    return predict(model, x, dec_values, NULL);
}

double svm_predict_probability(const struct svm_model *model, const struct svm_node *x,
                               double *prob_estimates)
{
    return predict(model, x, NULL, prob_estimates);
}

void svm_free_model_content(struct svm_model *model_ptr)
{
    free_exported(model_ptr);
}

void svm_free_and_destroy_model(struct svm_model **model_ptr_ptr)
{
    if (!model_ptr_ptr || !*model_ptr_ptr)
        return;
    free_exported(*model_ptr_ptr);
    free(*model_ptr_ptr);
    *model_ptr_ptr = NULL;
}

void svm_destroy_param(struct svm_parameter *param)
{
    free(param->weight_label);
    free(param->weight);
}
