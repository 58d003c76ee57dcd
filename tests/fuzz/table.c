/* A table, under a first line of its options: label|features|ignore|angles|missing|groups|ring. */
#include <stdlib.h>
#include <string.h>

#include "cli/csv.h"
#include "fuzz.h"

static csvm_table read_request(char *line)
{
    csvm_table table = {split_csv};
    const char **texts[] = {&table.label,   &table.features, &table.ignore, &table.angles,
                            &table.missing, &table.groups,   &table.ring};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *text = strsep(&line, "|");
        *texts[i] = text && *text ? text : NULL;
    }
    /* Groups that are no column are a file, and here that must never be a real one. */
    if (table.groups && strpbrk(table.groups, "/-"))
        table.groups = NULL;
    return table;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = memchr(bytes, '\n', size);
    if (!end)
        return 0;
    csvm_context *context = fuzz_context();
    char *line = strndup((const char *)bytes, (size_t)(end - bytes));
    csvm_table table = read_request(line);
    const char *path = fuzz_file(end + 1, size - (size_t)(end + 1 - bytes));
    csvm_options *options = csvm_options_new();
    csvm_options_set(context, options, CSVM_TYPE, (double)(size % 10));
    csvm_options_set(context, options, CSVM_SCALE, 1);
    if (size % 3 == 0)
        csvm_options_set(context, options, CSVM_PERIOD, 360);
    table.wraps = size % 7 == 0;
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    if (csvm_data_read_table(context, path, &table, options, &data) == CSVM_OK &&
        (model = train_briefly(data, options)))
        must_predict_file(model, path);
    csvm_model_free(model);
    if (csvm_model_load(context, "tests/data/models/csvm_table.model", &model) == CSVM_OK)
        must_predict_file(model, path);
    csvm_model_free(model);
    csvm_data_free(data);
    csvm_options_free(options);
    free(line);
    return 0;
}
