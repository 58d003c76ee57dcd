/* A client that knows only LIBSVM's header. It calls all 19 functions and prints what they give.
 * It reads no field of a model, since that struct differs between LIBSVM's versions. */
#include <stdio.h>
#include <stdlib.h>
#include <svm.h>

enum { ROWS = 90, FEATURES = 3, CLASSES = 3, FOLDS = 4 };

static struct svm_node nodes[ROWS][FEATURES + 1];
static struct svm_node *rows[ROWS];
static double labels[ROWS];

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static void discard(const char *text)
{
    (void)text;
}

static void print_numbers(const char *name, const double *numbers, int count)
{
    printf("%s", name);
    for (int i = 0; i < count; i++)
        printf(" %f", numbers[i]);
    printf("\n");
}

static struct svm_problem make_problem(void)
{
    for (int i = 0; i < ROWS; i++) {
        labels[i] = i % CLASSES + 1;
        for (int j = 0; j < FEATURES; j++)
            nodes[i][j] = (struct svm_node){j + 1, rand() % 256 / 128.0 + (j == i % CLASSES)};
        nodes[i][FEATURES].index = -1;
        rows[i] = nodes[i];
    }
    return (struct svm_problem){ROWS, labels, rows};
}

static struct svm_parameter make_parameter(int type)
{
    struct svm_parameter parameter = {.svm_type = type, .kernel_type = RBF, .gamma = 0.5};
    parameter.cache_size = 10;
    parameter.eps = 1e-7;
    parameter.C = 2;
    parameter.nu = 0.4;
    parameter.p = 0.1;
    parameter.probability = type != ONE_CLASS;
    parameter.nr_weight = 1;
    parameter.weight_label = malloc(sizeof(int));
    parameter.weight = malloc(sizeof(double));
    require(parameter.weight_label && parameter.weight, "malloc");
    parameter.weight_label[0] = 2;
    parameter.weight[0] = 3;
    return parameter;
}

static void describe(const struct svm_model *model)
{
    int type = svm_get_svm_type(model), order[CLASSES] = {0}, indices[ROWS] = {0};
    svm_get_labels(model, order);
    svm_get_sv_indices(model, indices);
    printf("type %d, %d classes: %d %d %d, %d vectors from row %d, calibrated %d\n", type,
           svm_get_nr_class(model), order[0], order[1], order[2], svm_get_nr_sv(model), indices[0],
           svm_check_probability_model(model));
    if (type == EPSILON_SVR || type == NU_SVR)
        printf("sigma %f\n", svm_get_svr_probability(model));
}

static void predict(const struct svm_model *model, const struct svm_node *row)
{
    double values[CLASSES] = {0}, probabilities[CLASSES] = {0};
    double predicted[] = {svm_predict(model, row), svm_predict_values(model, row, values),
                          svm_predict_probability(model, row, probabilities)};
    print_numbers("predicted", predicted, 3);
    print_numbers("values", values, CLASSES);
    print_numbers("probabilities", probabilities, CLASSES);
}

static void use(const struct svm_model *model)
{
    require(model != NULL, "a model");
    describe(model);
    for (int i = 0; i < 10; i++) {
        struct svm_node row[] = {{1, i / 4.0}, {3, 2 - i / 8.0}, {-1, 0}};
        predict(model, row);
    }
}

static void train_save_and_load(const struct svm_problem *problem, int type)
{
    struct svm_parameter parameter = make_parameter(type);
    require(svm_check_parameter(problem, &parameter) == NULL, "svm_check_parameter");
    double held_out[ROWS];
    svm_cross_validation(problem, &parameter, FOLDS, held_out);
    print_numbers("held out", held_out, ROWS);

    struct svm_model *model = svm_train(problem, &parameter);
    svm_destroy_param(&parameter);
    use(model);
    require(svm_save_model("model", model) == 0, "svm_save_model");
    svm_free_and_destroy_model(&model);
    require(model == NULL, "svm_free_and_destroy_model");

    model = svm_load_model("model");
    use(model);
    svm_free_model_content(model);
    free(model);
}

int main(void)
{
    printf("version %d\n", libsvm_version);
    svm_set_print_string_function(discard);
    struct svm_problem problem = make_problem();
    for (int type = C_SVC; type <= NU_SVR; type++)
        train_save_and_load(&problem, type);
    return 0;
}
