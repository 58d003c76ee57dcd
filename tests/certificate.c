/* The duality gap is the sum over variables of alpha max(0, G) + (U - alpha) max(0, -G), where G is
 * the gradient. Once no projected gradient exceeds the tolerance, only variables with |G| within
 * the tolerance add to it, and each at most U times the tolerance. That is the gap allowed here. */
#include "certificate.h"

#include "model/model.h"
#include "plain.h"
#include "shell.h"

/* The solver may measure G with a kernel in single precision, whose error must stay well under the
 * tolerance. At the default tolerance of 1e-3, the logged objective must be right to a relative
 * 1e-6 for the circular SVM, and to 1e-5, the agreement promised with LIBSVM, for the rest. */
static const double GRADIENT_ALLOWANCE = 1.5;
static const double CIRCULAR_ERROR_PER_TOLERANCE = 1e-3;
static const double BINARY_ERROR_PER_TOLERANCE = 1e-2;
static const double PRINTING_ERROR = 1e-6; /* "%f" */
static const double ROUNDING = 1e-10;

struct evidence {
    const struct sample *sample;
    const struct settings *settings;
    const csvm_model *model;
    const double *kernel;
    struct predictions predictions;
    const char *log; /* what is not yet read */
};

/* One output of the model, over all the training rows. */
struct output {
    double *coefficients;
    double *values; /* rho has been taken off */
    double rho;
    double norm;      /* the squared norm of w */
    double sum, size; /* of the coefficients, and of their sizes */
};

struct balance {
    double tolerance; /* on G */
    double loss, gain, allowed_gap;
};

static double next_logged(struct evidence *evidence, const char *phrase)
{
    double number = number_after(evidence->log, phrase);
    evidence->log = strstr(evidence->log, phrase) + 1;
    return number;
}

static double bound_of(const struct evidence *evidence, int row)
{
    const struct settings *settings = evidence->settings;
    const struct sample *sample = evidence->sample;
    bool is_heavy = settings->heavy_weight > 0 && sample->y[row] == settings->heavy_label;
    return settings->cost * (is_heavy ? settings->heavy_weight : 1) *
           (sample->weights ? sample->weights[row] : 1);
}

/* A column of the model's coefficients, by training row. */
static double *column_of(const struct evidence *evidence, size_t column)
{
    const csvm_model *model = evidence->model;
    double *coefficients = scratch((size_t)evidence->sample->rows, sizeof(double));
    for (size_t s = 0; s < model->members->centres.count; s++)
        coefficients[model->members->rows[s]] = model->members->coefficients[column][s];
    return coefficients;
}

static struct output evaluate(const struct evidence *evidence, size_t number, double *coefficients)
{
    int rows = evidence->sample->rows;
    struct output output = {coefficients, scratch((size_t)rows, sizeof(double)),
                            evidence->model->members->rho[number]};
    for (int i = 0; i < rows; i++) {
        double f = 0;
        for (int j = 0; j < rows; j++)
            f += coefficients[j] * evidence->kernel[i * rows + j];
        output.values[i] = f - output.rho;
        output.norm += coefficients[i] * f;
        output.sum += coefficients[i];
        output.size += fabs(coefficients[i]);
    }
    const struct predictions *predicted = &evidence->predictions;
    for (int i = 0; i < rows; i++)
        require_near(predicted->values[i * predicted->outputs + number], output.values[i],
                     ROUNDING * (1 + output.size));
    return output;
}

static struct balance open_balance(double tolerance)
{
    return (struct balance){.tolerance = GRADIENT_ALLOWANCE * tolerance};
}

static void add_constraint(struct balance *balance, double gradient, double bound)
{
    balance->loss += bound * fmax(0, -gradient);
    if (fabs(gradient) <= balance->tolerance)
        balance->allowed_gap += bound * balance->tolerance;
}

/* The constraint is sign * value >= gain. Checks the variable's KKT conditions. */
static void add_variable(struct balance *balance, double alpha, double bound, double signed_value,
                         double gain)
{
    double gradient = signed_value - gain;
    require(alpha >= 0 && alpha <= bound * (1 + ROUNDING), "alpha %g is outside [0, %g]", alpha,
            bound);
    require((alpha == 0 || gradient <= balance->tolerance) &&
                (alpha >= bound * (1 - ROUNDING) || gradient >= -balance->tolerance),
            "alpha %g of at most %g has gradient %g", alpha, bound, gradient);
    add_constraint(balance, gradient, bound);
    balance->gain += alpha * gain;
}

static void require_small_gap(const struct balance *balance, double primal, double dual,
                              double error)
{
    require(primal + dual >= -error && primal + dual <= balance->allowed_gap + error,
            "primal %.12g and dual %.12g leave a gap of %g, where %g is allowed", primal, -dual,
            primal + dual, balance->allowed_gap + error);
}

/* For a problem with a free bias, whose coefficients must sum to `total`. Returns its objective. */
static double close_balance(const struct balance *balance, const struct output *output,
                            double total)
{
    double error = ROUNDING * (1 + output->size);
    double dual = output->norm / 2 - balance->gain;
    require_near(output->sum, total, error);
    require_small_gap(balance, output->norm / 2 + balance->loss - output->rho * total, dual, error);
    return dual;
}

static double logging_error(const struct evidence *evidence, double objective, double per_tolerance)
{
    return PRINTING_ERROR + per_tolerance * evidence->settings->tolerance * fabs(objective);
}

/* With a larger C, the error of a single-precision kernel can show in the logged value. */
static void require_logged(struct evidence *evidence, double objective)
{
    double logged = next_logged(evidence, "obj = ");
    if (evidence->settings->cost <= 1)
        require_near(logged, objective,
                     logging_error(evidence, objective, BINARY_ERROR_PER_TOLERANCE));
}

/* C-SVC, or nu-SVC, which is C-SVC at the C that makes the sum of alpha nu l C. Rows of sign 0 sit
 * out. */
static void certify_two_classes(struct evidence *evidence, const struct output *output,
                                const int *signs)
{
    const struct settings *settings = evidence->settings;
    int rows = evidence->sample->rows;
    int count = 0;
    for (int i = 0; i < rows; i++)
        count += signs[i] != 0;
    bool is_nu = settings->type == CSVM_NU_SVC;
    double scale = is_nu ? output->size / (settings->nu * count) : 1;
    struct balance balance = open_balance(settings->tolerance * scale);
    for (int i = 0; i < rows; i++) {
        if (signs[i] == 0)
            require(output->coefficients[i] == 0, "row %d should sit out", i);
        else
            add_variable(&balance, signs[i] * output->coefficients[i],
                         is_nu ? scale : bound_of(evidence, i), signs[i] * output->values[i], 1);
    }
    double objective = close_balance(&balance, output, 0);
    if (!is_nu)
        require_logged(evidence, objective);
}

/* Pair (a, b) reads column b - 1 of class a's rows, and column a of class b's. */
static void certify_pair(struct evidence *evidence, size_t number, size_t a, size_t b)
{
    const struct sample *sample = evidence->sample;
    const double *labels = csvm_model_labels(evidence->model);
    const double *of_a = column_of(evidence, b - 1);
    double *coefficients = column_of(evidence, a);
    int *signs = scratch((size_t)sample->rows, sizeof *signs);
    for (int i = 0; i < sample->rows; i++) {
        signs[i] = (sample->y[i] == labels[a]) - (sample->y[i] == labels[b]);
        if (signs[i] >= 0)
            coefficients[i] = signs[i] * of_a[i];
    }
    struct output output = evaluate(evidence, number, coefficients);
    certify_two_classes(evidence, &output, signs);
}

static void certify_pairs(struct evidence *evidence)
{
    size_t classes = csvm_model_classes(evidence->model);
    for (size_t a = 0, number = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++)
            certify_pair(evidence, number++, a, b);
}

static int sign_in_column(const struct evidence *evidence, int row, size_t column)
{
    double label = evidence->sample->y[row];
    if (evidence->settings->type == CSVM_ONE_VS_ALL)
        return label == csvm_model_labels(evidence->model)[column] ? 1 : -1;
    return plain_code((int)csvm_model_classes(evidence->model), (int)label - 1, (int)column);
}

/* A column whose rows are all on one side is a constant. */
static void certify_column(struct evidence *evidence, size_t column)
{
    int *signs = scratch((size_t)evidence->sample->rows, sizeof *signs);
    bool has_positive = false;
    bool has_negative = false;
    for (int i = 0; i < evidence->sample->rows; i++) {
        signs[i] = sign_in_column(evidence, i, column);
        has_positive |= signs[i] > 0;
        has_negative |= signs[i] < 0;
    }
    struct output output = evaluate(evidence, column, column_of(evidence, column));
    if (has_positive && has_negative) {
        certify_two_classes(evidence, &output, signs);
    } else {
        require(output.size == 0 && output.rho == has_negative - has_positive,
                "column %zu is not the constant of its side", column);
        require_logged(evidence, 0);
    }
}

static void certify_one_class(struct evidence *evidence)
{
    int rows = evidence->sample->rows;
    struct output output = evaluate(evidence, 0, column_of(evidence, 0));
    struct balance balance = open_balance(evidence->settings->tolerance);
    for (int i = 0; i < rows; i++)
        add_variable(&balance, output.coefficients[i], 1, output.values[i], 0);
    close_balance(&balance, &output, evidence->settings->nu * rows);
}

/* nu-SVR is epsilon-SVR at the epsilon that makes the sum of alpha nu l C. Only if that is 0
 * may a row's two variables both be positive, and so cancel in its coefficient. */
static void certify_regression(struct evidence *evidence)
{
    const struct settings *settings = evidence->settings;
    const struct sample *sample = evidence->sample;
    struct output output = evaluate(evidence, 0, column_of(evidence, 0));
    struct balance balance = open_balance(settings->tolerance);
    double epsilon = settings->epsilon;
    if (settings->type == CSVM_NU_SVR) {
        epsilon = next_logged(evidence, "epsilon = ");
        balance.tolerance += PRINTING_ERROR;
        double used = output.size / (settings->nu * sample->rows * settings->cost);
        require(used <= 1 + ROUNDING &&
                    (used >= 1 - ROUNDING || fabs(epsilon) <= balance.tolerance),
                "the coefficients come to %g of nu l C, with epsilon %g", used, epsilon);
    }
    for (int i = 0; i < sample->rows; i++)
        for (int sign = -1; sign <= 1; sign += 2)
            add_variable(&balance, fmax(0, sign * output.coefficients[i]), bound_of(evidence, i),
                         sign * output.values[i], sign * sample->y[i] - epsilon);
    double objective = close_balance(&balance, &output, 0);
    if (settings->type == CSVM_EPSILON_SVR)
        require_logged(evidence, objective);
}

static void certify_cosine_or_sine(struct evidence *evidence, size_t number)
{
    const csvm_ring *ring = csvm_model_ring(evidence->model);
    struct output output = evaluate(evidence, number, column_of(evidence, number));
    struct balance balance = open_balance(evidence->settings->tolerance);
    for (int i = 0; i < evidence->sample->rows; i++) {
        int place = csvm_ring_place(ring, evidence->sample->y[i]);
        double target = (number == 0 ? cos : sin)((2 * place + 1) * M_PI / csvm_ring_size(ring));
        for (int sign = -1; sign <= 1; sign += 2)
            add_variable(&balance, fmax(0, sign * output.coefficients[i]), bound_of(evidence, i),
                         sign * output.values[i], sign * target - evidence->settings->epsilon);
    }
    require_logged(evidence, close_balance(&balance, &output, 0));
}

static double along(double angle, double x, double y)
{
    return x * cos(angle) + y * sin(angle);
}

/* The constraints on one row, whose point in the plane is (x, y). */
static void add_lines(const struct evidence *evidence, struct balance *balance, int row, double x,
                      double y)
{
    int size = (int)csvm_model_classes(evidence->model);
    int place = (int)evidence->sample->y[row] - 1;
    double bound = bound_of(evidence, row);
    if (evidence->settings->type == CSVM_CIRCULAR_ADJACENT) {
        add_constraint(balance, along(2 * M_PI * place / size + M_PI / 2, x, y) - 1, bound);
        add_constraint(balance, along(2 * M_PI * (place + 1) / size - M_PI / 2, x, y) - 1, bound);
        return;
    }
    for (int column = 0; column < plain_columns(size); column++) {
        int code = plain_code(size, place, column);
        if (code != 0)
            add_constraint(balance, code * along(plain_normal(size, column), x, y) - 1,
                           size % 2 == 0 ? 2 * bound : bound);
    }
}

/* The model holds only beta, so the dual value is the log's. The bias counts towards the norm. */
static void certify_circular(struct evidence *evidence)
{
    struct output x = evaluate(evidence, 0, column_of(evidence, 0));
    struct output y = evaluate(evidence, 1, column_of(evidence, 1));
    require_near(x.rho, -x.sum, ROUNDING * (1 + x.size));
    require_near(y.rho, -y.sum, ROUNDING * (1 + y.size));
    struct balance balance = open_balance(evidence->settings->tolerance);
    for (int i = 0; i < evidence->sample->rows; i++)
        add_lines(evidence, &balance, i, x.values[i], y.values[i]);
    double primal = (x.norm + y.norm + x.rho * x.rho + y.rho * y.rho) / 2 + balance.loss;
    double dual = next_logged(evidence, "obj = ");
    require_small_gap(&balance, primal, dual,
                      logging_error(evidence, dual, CIRCULAR_ERROR_PER_TOLERANCE));
}

void require_optimal(const struct sample *sample, const struct settings *settings)
{
    take_log();
    const csvm_model *model = train(sample, settings);
    const char *warnings = take_warnings();
    require(!strstr(warnings, "converge"), "%s", warnings);
    struct evidence evidence = {sample,
                                settings,
                                model,
                                plain_kernel_matrix(settings, sample, sample),
                                predict(model, sample),
                                take_log()};
    switch (settings->type) {
    case CSVM_C_SVC:
    case CSVM_NU_SVC:
        certify_pairs(&evidence);
        break;
    case CSVM_LEAST_SQUARES: /* has no constraints, and its own tests */
        ck_abort();
    case CSVM_ONE_CLASS:
        certify_one_class(&evidence);
        break;
    case CSVM_EPSILON_SVR:
    case CSVM_NU_SVR:
        certify_regression(&evidence);
        break;
    case CSVM_CIRCULAR:
    case CSVM_CIRCULAR_ADJACENT:
        certify_circular(&evidence);
        break;
    case CSVM_CIRCULAR_SVR:
        certify_cosine_or_sine(&evidence, 0);
        certify_cosine_or_sine(&evidence, 1);
        break;
    case CSVM_BINARY_RELEVANCE:
    case CSVM_ONE_VS_ALL:
        for (size_t column = 0; column < csvm_model_outputs(model); column++)
            certify_column(&evidence, column);
    }
}
