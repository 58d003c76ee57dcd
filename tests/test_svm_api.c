/* svm.h, as a client written for LIBSVM uses it. Buffers are exactly as large as such a client's,
 * so the sanitizer sees any overrun. */
#include <pthread.h>
#include <stddef.h>

#include "learning.h"
#include "suites.h"

enum { ROWS = 90, THREADS = 4 };

static char heard[256];

static void overhear(const char *text)
{
    snprintf(heard, sizeof heard, "%s", text);
}

static void stay_silent(const char *text)
{
    (void)text;
}

/* The same as usual_settings(). */
static struct svm_parameter usual_parameter(int type)
{
    svm_set_print_string_function(stay_silent);
    return (struct svm_parameter){.svm_type = type,
                                  .kernel_type = RBF,
                                  .degree = 3,
                                  .gamma = 1,
                                  .coef0 = 0.5,
                                  .cache_size = 100,
                                  .eps = 1e-3,
                                  .C = 1,
                                  .nu = 0.5,
                                  .p = 0.1,
                                  .shrinking = 1};
}

static struct sample usual_sample(int type, int classes)
{
    return sample_for((csvm_type)type,
                      (struct shape){.seed = 1, .rows = ROWS, .columns = 4, .classes = classes});
}

static struct svm_problem problem_of(const struct sample *sample)
{
    return (struct svm_problem){sample->rows, sample->y, sample->x};
}

static void release_model(void *object)
{
    struct svm_model *model = object;
    svm_free_and_destroy_model(&model);
}

static struct svm_model *trained(const struct sample *sample, struct svm_parameter parameter)
{
    struct svm_problem problem = problem_of(sample);
    ck_assert_pstr_eq(svm_check_parameter(&problem, &parameter), NULL);
    struct svm_model *model = svm_train(&problem, &parameter);
    require(model, "svm_train failed");
    return until_end(model, release_model);
}

#if UINTPTR_MAX == UINT64_MAX
#define NODE(field) offsetof(struct svm_node, field)
#define PROBLEM(field) offsetof(struct svm_problem, field)
#define PARAMETER(field) offsetof(struct svm_parameter, field)
#define MODEL(field) offsetof(struct svm_model, field)

START_TEST(structs_are_laid_out_as_libsvms)
{
    static const size_t FOUND_AND_EXPECTED[][2] = {{sizeof(struct svm_node), 16},
                                                   {NODE(index), 0},
                                                   {NODE(value), 8},
                                                   {sizeof(struct svm_problem), 24},
                                                   {PROBLEM(l), 0},
                                                   {PROBLEM(y), 8},
                                                   {PROBLEM(x), 16},
                                                   {sizeof(struct svm_parameter), 104},
                                                   {PARAMETER(svm_type), 0},
                                                   {PARAMETER(kernel_type), 4},
                                                   {PARAMETER(degree), 8},
                                                   {PARAMETER(gamma), 16},
                                                   {PARAMETER(coef0), 24},
                                                   {PARAMETER(cache_size), 32},
                                                   {PARAMETER(eps), 40},
                                                   {PARAMETER(C), 48},
                                                   {PARAMETER(nr_weight), 56},
                                                   {PARAMETER(weight_label), 64},
                                                   {PARAMETER(weight), 72},
                                                   {PARAMETER(nu), 80},
                                                   {PARAMETER(p), 88},
                                                   {PARAMETER(shrinking), 96},
                                                   {PARAMETER(probability), 100},
                                                   {sizeof(struct svm_model), 192},
                                                   {MODEL(param), 0},
                                                   {MODEL(nr_class), 104},
                                                   {MODEL(l), 108},
                                                   {MODEL(SV), 112},
                                                   {MODEL(sv_coef), 120},
                                                   {MODEL(rho), 128},
                                                   {MODEL(probA), 136},
                                                   {MODEL(probB), 144},
                                                   {MODEL(prob_density_marks), 152},
                                                   {MODEL(sv_indices), 160},
                                                   {MODEL(label), 168},
                                                   {MODEL(nSV), 176},
                                                   {MODEL(free_sv), 184}};
    for (int i = 0; i < COUNT(FOUND_AND_EXPECTED); i++)
        ck_assert_uint_eq(FOUND_AND_EXPECTED[i][0], FOUND_AND_EXPECTED[i][1]);
    ck_assert_int_eq(libsvm_version, 337);
}
END_TEST
#endif

static void require_predicts_as(const struct svm_model *model, const struct sample *sample,
                                struct predictions expected)
{
    double *values = scratch(expected.outputs, sizeof *values);
    for (int i = 0; i < sample->rows; i++) {
        double label = svm_predict_values(model, sample->x[i], values);
        /* A support vector of one class may lie on its boundary, to the last bit. */
        if (svm_get_svm_type(model) == ONE_CLASS && fabs(values[0]) < 1e-11)
            require_near(label, values[0] > 0 ? 1 : -1, 0);
        else
            require_near(label, expected.labels[i], 1e-11);
        require_near(svm_predict(model, sample->x[i]), label, 0);
        for (size_t k = 0; k < expected.outputs; k++)
            require_near(values[k], expected.values[i * expected.outputs + k], 1e-11);
    }
}

START_TEST(one_row_at_a_time_equals_the_batch)
{
    struct svm_parameter parameter = usual_parameter(_i % TYPES);
    struct settings settings = usual_settings((csvm_type)parameter.svm_type);
    parameter.kernel_type = _i / TYPES;
    settings.kernel = (csvm_kernel)parameter.kernel_type;
    struct sample sample = sample_for(
        settings.type,
        (struct shape){
            .seed = _i, .rows = ROWS, .columns = 21, .nonzeros = _i % 2 * 3, .classes = 5});
    const csvm_model *full = train(&sample, &settings);
    struct predictions expected = predict(full, &sample);
    const struct svm_model *model = trained(&sample, parameter);
    require_predicts_as(model, &sample, expected);

    ck_assert_int_eq(svm_save_model("saved", model), 0);
    require(strcmp(read_file("saved"), model_text(full)) == 0,
            "the two APIs save different models");
    require_predicts_as(until_end(svm_load_model("saved"), release_model), &sample, expected);
}
END_TEST

START_TEST(a_trained_model_borrows_the_callers_rows)
{
    struct sample sample = usual_sample(_i, 3);
    struct svm_parameter parameter = usual_parameter(_i);
    parameter.nr_weight = 1;
    parameter.weight_label = malloc(sizeof(int));
    parameter.weight = malloc(sizeof(double));
    require(parameter.weight_label && parameter.weight, "no memory");
    parameter.weight_label[0] = 2;
    parameter.weight[0] = 1.5;
    struct svm_model *model = trained(&sample, parameter);
    ck_assert_int_eq(model->free_sv, 0);
    ck_assert_int_eq(svm_get_svm_type(model), _i);
    ck_assert_ptr_eq(model->param.weight, parameter.weight);
    ck_assert_int_gt(svm_get_nr_sv(model), 0);
    int *indices = scratch((size_t)svm_get_nr_sv(model), sizeof *indices);
    svm_get_sv_indices(model, indices);
    for (int s = 0; s < model->l; s++)
        require(model->SV[s] == sample.x[indices[s] - 1], "support vector %d is a copy", s);

    svm_free_model_content(model);
    ck_assert(!model->SV && !model->sv_coef && !model->rho && !model->label && !model->nSV &&
              !model->sv_indices);
    ck_assert_double_eq(parameter.weight[0], 1.5);
    svm_destroy_param(&parameter);
}
END_TEST

START_TEST(a_loaded_model_owns_one_block_of_nodes)
{
    struct svm_model *model = svm_load_model("inputs/clean.model");
    require(model && model->free_sv == 1 && !model->sv_indices && !model->probA, "wrong fields");
    for (int s = 1; s < model->l; s++)
        require(model->SV[s] > model->SV[s - 1] && model->SV[s][-1].index == -1,
                "support vector %d does not follow the one before", s);
    int untouched = -7;
    svm_get_sv_indices(model, &untouched);
    ck_assert_int_eq(untouched, -7);
    svm_free_and_destroy_model(&model);
    ck_assert_ptr_null(model);
    svm_free_and_destroy_model(&model);
    svm_free_and_destroy_model(NULL);
}
END_TEST

static void *heap_copy(const void *values, size_t size)
{
    void *copy = malloc(size);
    require(copy, "no memory");
    return memcpy(copy, values, size);
}

#define ON_HEAP(type, ...) heap_copy((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* The decision value is 2 x1 - 3 x2 - 1. */
START_TEST(a_hand_built_model_predicts_saves_and_is_freed)
{
    struct svm_node *nodes = ON_HEAP(struct svm_node, {1, 1}, {-1, 0}, {2, 1.5}, {-1, 0});
    struct svm_model fields;
    memset(&fields, 0xa5, sizeof fields); /* training parameters are left undefined */
    fields.param.svm_type = C_SVC;
    fields.param.kernel_type = LINEAR;
    fields.nr_class = fields.l = 2;
    struct svm_node *rows[] = {nodes, nodes + 2};
    double *columns[] = {ON_HEAP(double, 2, -2)};
    fields.SV = heap_copy(rows, sizeof rows);
    fields.sv_coef = heap_copy(columns, sizeof columns);
    fields.rho = ON_HEAP(double, 1);
    fields.probA = fields.probB = fields.prob_density_marks = NULL;
    fields.sv_indices = NULL;
    fields.label = ON_HEAP(int, 7, -4);
    fields.nSV = ON_HEAP(int, 1, 1);
    fields.free_sv = 1;
    struct svm_model *model = until_end(heap_copy(&fields, sizeof fields), release_model);

    const struct svm_node row[] = {{1, 4}, {2, 1}, {9, 5}, {-1, 0}};
    double value = 0;
    ck_assert_double_eq(svm_predict_values(model, row, &value), 7);
    ck_assert_double_eq(value, 4);
    ck_assert_double_eq(svm_predict(model, (struct svm_node[]){{1, 0.5}, {-1, 0}}), -4);
    model->rho[0] = 6; /* nothing may be remembered from the last call */
    ck_assert_double_eq(svm_predict_probability(model, row, NULL), -4);
    ck_assert_int_eq(svm_save_model("saved", model), 0);
    ck_assert_str_eq(read_file("saved"),
                     "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\n"
                     "rho 6\nlabel 7 -4\nnr_sv 1 1\nSV\n2 1:1 \n-2 2:1.5 \n");
}
END_TEST

static int outputs_of_new_type(int type, int classes)
{
    if (type == CIRCULAR_BR)
        return classes % 2 == 0 ? classes / 2 : classes;
    if (type == ONE_VS_ALL)
        return classes == 2 ? 1 : classes;
    return 2;
}

/* An old client walks k - 1 arrays of sv_coef and k (k - 1) / 2 values of rho. */
static void require_zero_padding(const struct svm_model *model, int outputs)
{
    int classes = model->nr_class;
    for (int k = outputs; k < classes * (classes - 1) / 2; k++)
        require_near(model->rho[k], 0, 0);
    for (int k = outputs; k < classes - 1; k++)
        for (int s = 0; s < model->l; s++)
            require_near(model->sv_coef[k][s], 0, 0);
}

START_TEST(new_types_stay_within_an_old_clients_buffers)
{
    for (int classes = _i == ONE_VS_ALL ? 2 : 3; classes <= 7; classes++) {
        struct sample sample = usual_sample(_i, classes);
        const struct svm_model *model = trained(&sample, usual_parameter(_i));
        ck_assert_int_eq(svm_get_nr_class(model), classes);
        int outputs = outputs_of_new_type(_i, classes);
        require_zero_padding(model, outputs);

        int pairs = classes * (classes - 1) / 2;
        double *values = scratch((size_t)pairs + 1, sizeof *values);
        values[pairs] = -7;
        svm_predict_values(model, sample.x[0], values);
        ck_assert_double_ne(values[outputs - 1], 0);
        ck_assert_double_eq(values[pairs], -7);

        int *labels = scratch((size_t)classes, sizeof *labels);
        svm_get_labels(model, labels);
        for (int c = 0; c < classes; c++)
            require_near(labels[c], _i == ONE_VS_ALL ? sample.y[c] : c + 1, 0);
    }
}
END_TEST

START_TEST(probabilities_are_written_only_where_there_are_some)
{
    struct sample sample = usual_sample(_i, 3);
    struct svm_parameter parameter = usual_parameter(_i);
    ck_assert_int_eq(svm_check_probability_model(trained(&sample, parameter)), 0);
    parameter.probability = 1;
    const struct svm_model *model = trained(&sample, parameter);
    ck_assert_int_eq(svm_check_probability_model(model), 1);
    double estimates[] = {0, 0, 0};
    double label = svm_predict_probability(model, sample.x[0], estimates);
    require_near(estimates[0] + estimates[1] + estimates[2], _i < EPSILON_SVR, 1e-12);
    if (_i >= ONE_CLASS)
        ck_assert_double_eq(label, svm_predict(model, sample.x[0]));
    if (_i >= EPSILON_SVR)
        ck_assert_double_gt(svm_get_svr_probability(model), 0);
}
END_TEST

/* Each fault is mended in turn, which uncovers the next. */
START_TEST(parameter_checks_give_libsvms_strings_in_order)
{
    struct sample sample = usual_sample(C_SVC, 3);
    struct svm_problem problem = problem_of(&sample);
    struct svm_parameter parameter = {.svm_type = 77,
                                      .kernel_type = 7,
                                      .degree = -1,
                                      .gamma = -1,
                                      .p = -1,
                                      .shrinking = 2,
                                      .probability = 2};
#define MEND(fault, field, value)                                                                  \
    ck_assert_pstr_eq(svm_check_parameter(&problem, &parameter), fault);                           \
    parameter.field = value
    MEND("unknown svm type", svm_type, NU_SVR);
    MEND("unknown kernel type", kernel_type, POLY);
    MEND("gamma < 0", gamma, 1);
    MEND("degree of polynomial kernel < 0", degree, 0);
    MEND("cache_size <= 0", cache_size, 1);
    MEND("eps <= 0", eps, 1);
    MEND("C <= 0", C, 1);
    MEND("nu <= 0 or nu > 1", svm_type, EPSILON_SVR);
    MEND("p < 0", p, 0);
    MEND("shrinking != 0 and shrinking != 1", shrinking, 0);
    MEND("probability != 0 and probability != 1", probability, 0);
    MEND(NULL, svm_type, NU_SVC);
    MEND("nu <= 0 or nu > 1", nu, 1);
    sample.y[0] = sample.y[1];
    MEND("specified nu is infeasible", svm_type, CIRCULAR_SVC);
    ck_assert_pstr_eq(svm_check_parameter(&problem, &parameter), NULL);
    sample.y[0] = -1;
    const char *fault = svm_check_parameter(&problem, &parameter);
    require(fault && strstr(fault, "ring"), "the ring is not reported");
}
END_TEST

START_TEST(cross_validation_draws_from_the_callers_rand)
{
    struct sample sample = usual_sample(C_SVC, 6);
    struct svm_problem problem = problem_of(&sample);
    struct svm_parameter parameter = usual_parameter(C_SVC);
    double targets[3][ROWS];
    for (int run = 0; run < 3; run++) {
        if (run < 2)
            srand(5);
        svm_cross_validation(&problem, &parameter, 3, targets[run]);
    }
    require_same_bits(targets[0], targets[1], ROWS);
    ck_assert(!same_bits(targets[1], targets[2], ROWS));
}
END_TEST

START_TEST(the_log_goes_to_the_print_function)
{
    struct sample sample = usual_sample(C_SVC, 3);
    struct svm_parameter parameter = usual_parameter(C_SVC);
    svm_set_print_string_function(overhear);
    const struct svm_model *model = trained(&sample, parameter);
    require_contains(heard, format("Total nSV = %d\n", model->l));
}
END_TEST

struct client {
    const struct sample *sample;
    struct svm_parameter parameter;
    const struct svm_model *shared;
    double labels[3][ROWS]; /* by its own model, the shared one, and one that it loads */
};

static void *act_as_client(void *object)
{
    struct client *client = object;
    struct svm_problem problem = problem_of(client->sample);
    struct svm_model *own = svm_train(&problem, &client->parameter);
    struct svm_model *loaded = svm_load_model("shared");
    const struct svm_model *models[] = {own, client->shared, loaded};
    for (int m = 0; own && loaded && m < COUNT(client->labels); m++)
        for (int i = 0; i < ROWS; i++)
            client->labels[m][i] = svm_predict(models[m], problem.x[i]);
    svm_free_and_destroy_model(&own);
    svm_free_and_destroy_model(&loaded);
    return NULL;
}

START_TEST(several_threads_may_call_at_once)
{
    struct sample sample =
        sample_for((csvm_type)_i, (struct shape){.rows = 700, .columns = 4, .classes = 4});
    struct svm_parameter parameter = usual_parameter(_i);
    const struct svm_model *shared = trained(&sample, parameter);
    ck_assert_int_eq(svm_save_model("shared", shared), 0);
    struct client clients[THREADS];
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        clients[t] = (struct client){&sample, parameter, shared};
        ck_assert_int_eq(pthread_create(&threads[t], NULL, act_as_client, &clients[t]), 0);
    }
    for (int t = 0; t < THREADS; t++)
        ck_assert_int_eq(pthread_join(threads[t], NULL), 0);
    double expected[ROWS];
    for (int i = 0; i < ROWS; i++)
        expected[i] = svm_predict(shared, sample.x[i]);
    for (int t = 0; t < THREADS; t++)
        for (int m = 0; m < COUNT(clients[t].labels); m++)
            require_same_bits(clients[t].labels[m], expected, ROWS);
}
END_TEST

SUITE(svm_api)
{
#if UINTPTR_MAX == UINT64_MAX
    tcase_add_test(tests, structs_are_laid_out_as_libsvms);
#endif
    tcase_add_loop_test(tests, one_row_at_a_time_equals_the_batch, 0, PRECOMPUTED * TYPES);
    tcase_add_loop_test(tests, a_trained_model_borrows_the_callers_rows, 0, TYPES);
    tcase_add_test(tests, a_loaded_model_owns_one_block_of_nodes);
    tcase_add_test(tests, a_hand_built_model_predicts_saves_and_is_freed);
    tcase_add_loop_test(tests, new_types_stay_within_an_old_clients_buffers, CIRCULAR_SVC, TYPES);
    tcase_add_loop_test(tests, probabilities_are_written_only_where_there_are_some, 0,
                        LIBSVM_TYPES);
    tcase_add_test(tests, parameter_checks_give_libsvms_strings_in_order);
    tcase_add_test(tests, cross_validation_draws_from_the_callers_rand);
    tcase_add_test(tests, the_log_goes_to_the_print_function);
    tcase_add_loop_test(tests, several_threads_may_call_at_once, NU_SVR, CIRCULAR_BR + 1);
}
