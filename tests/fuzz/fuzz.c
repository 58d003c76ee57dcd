#include "fuzz.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/csv.h"

enum { MOST_ROWS = 64, MOST_CLASSES = 40, MOST_STEPS = 2000, BATCH_ROWS = 7 };

static void insist(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s: %s\n", what, csvm_context_message(fuzz_context()));
    abort();
}

static void read_text(void *user, const char *text)
{
    *(size_t *)user += strlen(text);
}

csvm_context *fuzz_context(void)
{
    static csvm_context *context;
    static size_t length;
    if (!context) {
        context = csvm_context_new();
        csvm_context_set_threads(context, 1);
        csvm_context_set_log(context, read_text, &length);
        csvm_context_set_warnings(context, read_text, &length);
    }
    return context;
}

const char *fuzz_file(const void *bytes, size_t size)
{
    static char path[32];
    static int descriptor = -1;
    if (descriptor < 0)
        descriptor = memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    insist(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes, size, 0) == (ssize_t)size,
           "cannot write the input");
    return path;
}

const csvm_data *fuzz_rows(void)
{
    static csvm_data *data;
    if (!data)
        insist(csvm_data_read(fuzz_context(), "tests/data/models/classes.txt", &data) == CSVM_OK,
               "run this at the top of the project");
    return data;
}

void must_predict(const csvm_model *model, const csvm_data *data)
{
    size_t rows = csvm_data_rows(data);
    size_t classes = csvm_model_classes(model);
    size_t numbers = rows * (4 + csvm_model_outputs(model) + 2 * classes);
    double *all = calloc(numbers, sizeof *all);
    insist(all != NULL, "out of memory");
    csvm_predictions wanted = {
        .labels = all, .values = all + rows * (4 + 2 * classes), .coverage = 0.9};
    bool has_classes = csvm_model_labels(model) != NULL;
    bool is_calibrated = has_classes && csvm_model_is_calibrated(model);
    wanted.angles = csvm_model_ring(model) ? all + rows : NULL;
    wanted.class_scores = has_classes ? all + 4 * rows : NULL;
    wanted.probabilities = is_calibrated ? all + rows * (4 + classes) : NULL;
    if (is_calibrated && wanted.angles && csvm_model_type(model) >= CSVM_CIRCULAR)
        wanted.arcs = all + 2 * rows;
    csvm_status status = csvm_predict(fuzz_context(), model, data, &wanted);
    if (status == CSVM_BAD_OPTION) { /* a model may have a softmax and no arcs */
        wanted.arcs = NULL;
        status = csvm_predict(fuzz_context(), model, data, &wanted);
    }
    insist(status == CSVM_OK || status == CSVM_BAD_INPUT, "a model that loads must predict");
    for (size_t i = 0; status == CSVM_OK && i < numbers; i++)
        insist(!isnan(all[i]), "a prediction is not a number");
    csvm_scores *scores = NULL;
    if (status == CSVM_OK && csvm_scores_new(fuzz_context(), model, &scores) == CSVM_OK)
        csvm_scores_add(scores, rows, csvm_data_labels(data), wanted.labels, wanted.angles);
    for (size_t row = 0; status == CSVM_OK && row < rows; row++)
        csvm_model_word(model, wanted.labels[row]);
    csvm_scores_free(scores);
    free(all);
}

void must_predict_file(const csvm_model *model, const char *path)
{
    csvm_context *context = fuzz_context();
    csvm_reader *reader = NULL;
    csvm_data *batch = NULL;
    insist(csvm_reader_open(context, path, 1, &reader) == CSVM_OK, "cannot open the rows");
    bool ok = !csvm_model_column(model, 0) ||
              csvm_reader_expect_table(context, reader, model, split_csv) == CSVM_OK;
    while (ok && csvm_reader_next(context, reader, BATCH_ROWS, &batch) == CSVM_OK && batch) {
        must_predict(model, batch);
        csvm_data_free(batch);
    }
    csvm_reader_close(reader);
}

void must_reload(const csvm_model *model)
{
    csvm_context *context = fuzz_context();
    csvm_model *loaded = NULL;
    char *texts[2] = {NULL, NULL};
    insist(!csvm_model_to_text(context, model, &texts[0]) &&
               !csvm_model_from_text(context, texts[0], &loaded) &&
               !csvm_model_to_text(context, loaded, &texts[1]),
           "a model that is saved must load");
    insist(strcmp(texts[0], texts[1]) == 0, "loading changed the model");
    csvm_model_free(loaded);
    free(texts[0]);
    free(texts[1]);
}

csvm_model *train_briefly(const csvm_data *data, csvm_options *options)
{
    csvm_context *context = fuzz_context();
    csvm_ring *ring = NULL;
    csvm_model *model = NULL;
    csvm_ring_new(context, options, data, &ring);
    bool is_small =
        csvm_data_rows(data) <= MOST_ROWS && (!ring || csvm_ring_size(ring) <= MOST_CLASSES);
    csvm_ring_free(ring);
    csvm_options_set(context, options, CSVM_STEP_LIMIT, MOST_STEPS);
    if (is_small && csvm_train(context, data, options, &model) == CSVM_OK)
        must_reload(model);
    return model;
}
