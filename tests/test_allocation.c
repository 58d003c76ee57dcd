/* Fails each allocation of a job in turn. The linker sends the library's calls here, and the
 * sanitized build reports any leak when the test ends. */
#include "cli/csv.h"
#include "learning.h"
#include "suites.h"

/* How many allocations succeed before one fails; below 0 for no failure. */
static _Atomic long countdown = -1;
static size_t largest_allowed = SIZE_MAX;

static bool is_refused(size_t bytes)
{
    return (countdown >= 0 && countdown-- == 0) || bytes > largest_allowed;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size)
{
    return is_refused(size) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_refused(count * size) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return is_refused(size) ? NULL : __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

enum { ROWS = 40, RESULTS = 16 * ROWS };

/* A job takes its context fresh, frees all that it makes, and leaves some numbers as its result. */
struct job {
    csvm_context *context;
    const csvm_data *data;
    csvm_options *options;
    const char *model_path, *data_path;
    double results[RESULTS];
};

typedef csvm_status job_function(struct job *job);

static void fail_each_allocation(job_function *run, struct job job)
{
    job.context = until_end(csvm_context_new(), free);
    csvm_context_set_threads(job.context, 1);
    require(run(&job) == CSVM_OK, "%s", csvm_context_message(job.context));
    struct job expected = job;
    long failures = 0;
    for (long allowed = 0;; allowed++) {
        countdown = allowed;
        csvm_status status = run(&job);
        bool has_failed = countdown < 0;
        countdown = -1;
        if (!has_failed)
            break;
        failures += status != CSVM_OK;
        if (status == CSVM_OK)
            require_same_bits(job.results, expected.results, RESULTS);
        else
            require(status == CSVM_NO_MEMORY, "allocation %ld gave status %d: %s", allowed, status,
                    csvm_context_message(job.context));
    }
    ck_assert_int_gt(failures, 3);
}

static csvm_status train_save_and_predict(struct job *job)
{
    csvm_model *model = NULL;
    char *text = NULL;
    csvm_status status = csvm_train(job->context, job->data, job->options, &model);
    status = status ? status : csvm_model_save(job->context, model, "model");
    status = status ? status : csvm_model_to_text(job->context, model, &text);
    status = status ? status
                    : csvm_predict(job->context, model, job->data,
                                   &(csvm_predictions){job->results, job->results + ROWS});
    free(text);
    csvm_model_free(model);
    return status;
}

static struct job small_job(csvm_type type, int variant)
{
    struct settings settings = usual_settings(type);
    struct shape shape = {.rows = 15, .columns = variant == 1 ? 600 : 4, .classes = 3};
    shape.nonzeros = variant == 1 ? 90 : 0;
    settings.kernel = variant == 2 ? CSVM_LINEAR : CSVM_RBF;
    settings.probability = variant == 0;
    settings.cost = variant == 2 ? 100 : 1;
    struct sample sample = sample_for(type, shape);
    struct job job = {.data = sample_data(&sample), .options = options_from(&settings)};
    require_ok(csvm_options_set(test_context, job.options, CSVM_SCALE, variant == 2));
    return job;
}

START_TEST(in_training_saving_and_prediction)
{
    fail_each_allocation(train_save_and_predict, small_job((csvm_type)(_i % TYPES), _i / TYPES));
}
END_TEST

static csvm_status validate_and_search(struct job *job)
{
    static const double VALUES[] = {0.5, 4};
    static const size_t CHAINS[] = {0, 1, 2, 3};
    const csvm_axis_values axes[CSVM_AXES] = {
        [CSVM_AXIS_COST] = {VALUES, 2}, [CSVM_AXIS_GAMMA] = {VALUES, 2}};
    csvm_grid *grid = NULL;
    csvm_scores *scores = NULL;
    csvm_status status =
        csvm_cross_validate(job->context, job->data, job->options, 2, job->results, &scores);
    status = status ? status : csvm_grid_new(job->context, job->data, job->options, 2, axes, &grid);
    status = status ? status : csvm_grid_run(job->context, grid, CHAINS, COUNT(CHAINS));
    for (size_t i = 0; status == CSVM_OK && i < 4; i++)
        csvm_grid_score(grid, (size_t[]){0, i / 2, i % 2, 0}, job->results + ROWS + i);
    csvm_grid_free(grid);
    csvm_scores_free(scores);
    return status;
}

START_TEST(in_cross_validation_and_the_grid)
{
    static const csvm_type SOME[] = {CSVM_EPSILON_SVR, CSVM_CIRCULAR, CSVM_C_SVC};
    fail_each_allocation(validate_and_search, small_job(SOME[_i], _i));
}
END_TEST

static csvm_status load_and_predict(struct job *job)
{
    csvm_model *model = NULL;
    csvm_reader *reader = NULL;
    csvm_data *batch = NULL;
    csvm_status status = csvm_model_load(job->context, job->model_path, &model);
    status = status ? status : csvm_reader_open(job->context, job->data_path, 1, &reader);
    if (status == CSVM_OK && csvm_model_column(model, 0))
        status = csvm_reader_expect_table(job->context, reader, model, split_csv);
    status = status ? status : csvm_reader_next(job->context, reader, ROWS, &batch);
    if (status == CSVM_OK) {
        csvm_predictions wanted = {job->results, .class_scores = job->results + ROWS};
        wanted.probabilities = csvm_model_is_calibrated(model) ? job->results + 8 * ROWS : NULL;
        status = csvm_predict(job->context, model, batch, &wanted);
    }
    csvm_data_free(batch);
    csvm_reader_close(reader);
    csvm_model_free(model);
    return status;
}

static const struct job STORED[] = {
    {.model_path = "models/c_svc_probability.model", .data_path = "models/classes.txt"},
    {.model_path = "models/csvm_probability.model", .data_path = "models/classes.txt"},
    {.model_path = "models/csvm_scaled.model", .data_path = "models/classes.txt"},
    {.model_path = "models/csvm_precomputed.model", .data_path = "models/kernel.txt"},
    {.model_path = "models/csvm_table.model", .data_path = "models/table.csv"},
    {.model_path = "models/c_svc_words.model", .data_path = "models/table.csv"},
};

START_TEST(in_loading)
{
    fail_each_allocation(load_and_predict, STORED[_i]);
}
END_TEST

static csvm_status read_table_and_train(struct job *job)
{
    csvm_table table = {split_csv,        "to",           .angles = "hour:24",
                        .groups = "site", .weights = "w", .ring = "up,right,down"};
    csvm_data *data = NULL;
    csvm_status status = csvm_data_read_table(job->context, "table", &table, job->options, &data);
    job->data = data;
    status = status ? status : train_save_and_predict(job);
    csvm_data_free(data);
    return status;
}

START_TEST(in_reading_a_table)
{
    write_file("table", "to,hour,site,w,kind,x\nup,1,a,1,p,0.5\nright,9,b,2,q,NA\ndown,17,a,1,p,3\n"
                        "up,2,b,1,q,0.7\nright,8,c,1,p,1.5\n,3,c,1,q,2\ndown,16,c,1,p,2.5\n");
    fail_each_allocation(read_table_and_train, small_job(CSVM_CIRCULAR, 1));
}
END_TEST

static csvm_status forecast_a_table(struct job *job)
{
    static const char *const TEXTS[] = {
        [CSVM_SET_LABEL] = "to", [CSVM_SET_TIME] = "t",      [CSVM_SET_BY] = "site",
        [CSVM_SET_KEEP] = "x",   [CSVM_SET_MISSING] = "off", [CSVM_SET_AHEAD] = "1"};
    csvm_context *context = job->context;
    csvm_encoding *encoding = csvm_encoding_new();
    csvm_status status =
        encoding ? csvm_encoding_add(context, encoding, CSVM_SET_LATE_LABELS, NULL, NULL)
                 : CSVM_NO_MEMORY;
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    csvm_reader *reader = NULL;
    for (int setting = 0; setting < COUNT(TEXTS) && !status; setting++)
        status = csvm_encoding_parse(context, encoding, setting, TEXTS[setting], split_csv);
    status = status ? status
                    : csvm_file_encode(context, "table", split_csv, encoding, job->options, &data);
    status = status ? status : csvm_train(context, data, job->options, &model);
    status = status ? status : csvm_reader_open(context, "table", 1, &reader);
    status = status ? status : csvm_reader_encode_for(context, reader, split_csv, encoding, model);
    while (!status && data) {
        csvm_data_free(data);
        status = csvm_reader_next(context, reader, 3, &data);
    }
    csvm_data_free(data);
    csvm_reader_close(reader);
    csvm_model_free(model);
    csvm_encoding_free(encoding);
    return status;
}

START_TEST(in_a_forecast)
{
    write_file("table", "t;site;x;to\n-;-;m/s;-\n1;Süd;0,5;1\n2;Süd;MM;2\n1;b;-999;3\n3;Süd;off;1\n"
                        "2;b;2;2\n;;;\n4;Süd;1;3\n3;b;1;1\n\nThe end\n");
    fail_each_allocation(forecast_a_table, small_job(CSVM_C_SVC, 0));
}
END_TEST

static csvm_status scale_a_file(struct job *job)
{
    csvm_context *context = job->context;
    csvm_data *data = NULL;
    csvm_scaling *scaling = NULL;
    csvm_output *output = NULL;
    csvm_status status = csvm_data_read(context, "inputs/scale-unseen.txt", &data);
    status = status ? status : csvm_scaling_new(context, -1, 1, &scaling);
    status = status ? status : csvm_scaling_load(context, scaling, "inputs/scale-constant.range");
    status = status ? status : csvm_scaling_observe(context, scaling, data);
    status = status ? status : csvm_scaling_settle(context, scaling);
    status = status ? status : csvm_output_open(context, "scaled", &output);
    status = status ? status : csvm_scaling_write_ranges(context, scaling, output);
    status = status ? status : csvm_scaling_write_rows(context, scaling, data, output);
    status = status ? status : csvm_output_commit(context, output);
    csvm_output_close(output);
    csvm_scaling_free(scaling);
    csvm_data_free(data);
    return status;
}

START_TEST(in_scaling)
{
    fail_each_allocation(scale_a_file, (struct job){0});
}
END_TEST

START_TEST(a_cache_that_cannot_be_had_is_made_smaller)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    struct sample sample = sample_draw((struct shape){.rows = 1400, .columns = 210, .classes = 2});
    const char *expected = model_text(train(&sample, &settings));
    largest_allowed = 8 << 20; /* the whole matrix would take three times that */
    require(strcmp(model_text(train(&sample, &settings)), expected) == 0, "the model differs");
}
END_TEST

SUITE(allocation)
{
    tcase_add_loop_test(tests, in_training_saving_and_prediction, 0, 3 * TYPES);
    tcase_add_loop_test(tests, in_cross_validation_and_the_grid, 0, 3);
    tcase_add_loop_test(tests, in_loading, 0, COUNT(STORED));
    tcase_add_test(tests, in_reading_a_table);
    tcase_add_test(tests, in_a_forecast);
    tcase_add_test(tests, in_scaling);
    tcase_add_test(tests, a_cache_that_cannot_be_had_is_made_smaller);
}
