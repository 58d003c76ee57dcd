/* A table, under a first line of its options, with a bar between each two. */
#include <stdlib.h>
#include <string.h>

#include "cli/csv.h"
#include "fuzz.h"

static const csvm_setting SETTINGS[] = {
    CSVM_SET_LABEL,  CSVM_SET_FEATURES,    CSVM_SET_IGNORE,  CSVM_SET_ANGLES, CSVM_SET_MISSING,
    CSVM_SET_GROUPS, CSVM_SET_RING,        CSVM_SET_TIME,    CSVM_SET_BY,     CSVM_SET_AHEAD,
    CSVM_SET_LAGS,   CSVM_SET_TIME_FORMAT, CSVM_SET_DECIMAL, CSVM_SET_WORDS,  CSVM_SET_REAL};

static csvm_encoding *read_settings(char *line)
{
    csvm_encoding *encoding = csvm_encoding_new();
    for (size_t i = 0; i < sizeof SETTINGS / sizeof *SETTINGS; i++) {
        const char *text = strsep(&line, "|");
        /* Groups that are no column are a file, and here that must never be a real one. */
        if (text && *text && !(SETTINGS[i] == CSVM_SET_GROUPS && strpbrk(text, "/-")))
            csvm_encoding_parse(fuzz_context(), encoding, SETTINGS[i], text, split_csv);
    }
    return encoding;
}

/* As svm-predict reads it, in small batches. */
static void forecast(const csvm_model *model, const char *path, csvm_setting setting)
{
    csvm_context *context = fuzz_context();
    csvm_encoding *encoding = csvm_encoding_new();
    csvm_reader *reader = NULL;
    csvm_data *batch = NULL;
    csvm_encoding_add(context, encoding, setting, NULL, NULL);
    csvm_encoding_add(context, encoding, CSVM_SET_KEEP, csvm_model_column(model, 1), NULL);
    bool ok = !csvm_reader_open(context, path, 1, &reader) &&
              !csvm_reader_encode_for(context, reader, split_csv, encoding, model);
    for (; ok && !csvm_reader_next(context, reader, 2, &batch) && batch; csvm_data_free(batch))
        must_predict(model, batch);
    csvm_reader_close(reader);
    csvm_encoding_free(encoding);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = memchr(bytes, '\n', size);
    if (!end)
        return 0;
    csvm_context *context = fuzz_context();
    char *line = strndup((const char *)bytes, (size_t)(end - bytes));
    csvm_encoding *encoding = read_settings(line);
    const char *path = fuzz_file(end + 1, size - (size_t)(end + 1 - bytes));
    csvm_options *options = csvm_options_new();
    csvm_options_set(context, options, CSVM_TYPE, (double)(size % 10));
    csvm_options_set(context, options, CSVM_SCALE, 1);
    if (size % 3 == 0)
        csvm_options_set(context, options, CSVM_PERIOD, 360);
    csvm_options_set(context, options, CSVM_WRAP, size % 21 == 0);
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    if (csvm_file_encode(context, path, split_csv, encoding, options, &data) == CSVM_OK &&
        (model = train_briefly(data, options)))
        forecast(model, path, size % 4 == 0 ? CSVM_SET_LATEST : CSVM_SET_LATE_LABELS);
    csvm_model_free(model);
    if (csvm_model_load(context, "tests/data/models/csvm_table.model", &model) == CSVM_OK)
        must_predict_file(model, path);
    csvm_model_free(model);
    csvm_data_free(data);
    csvm_options_free(options);
    csvm_encoding_free(encoding);
    free(line);
    return 0;
}
