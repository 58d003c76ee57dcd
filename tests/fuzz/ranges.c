/* A range file: whatever loads is used to scale some rows, which must then be a data file. */
#include <stdlib.h>

#include "fuzz.h"

static const char SCALED[] = "build/fuzz/scaled";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    csvm_context *context = fuzz_context();
    const csvm_data *rows = fuzz_rows();
    const char *path = fuzz_file(bytes, size);
    csvm_scaling *scaling = NULL;
    csvm_output *output = NULL;
    csvm_data *scaled = NULL;
    bool failed =
        csvm_scaling_new(context, -1, 1, &scaling) || csvm_scaling_load(context, scaling, path) ||
        csvm_scaling_observe(context, scaling, rows) || csvm_scaling_settle(context, scaling) ||
        csvm_output_open(context, SCALED, &output) ||
        csvm_scaling_write_rows(context, scaling, rows, output) ||
        csvm_output_commit(context, output);
    if (!failed && csvm_data_read(context, SCALED, &scaled) != CSVM_OK)
        abort();
    csvm_data_free(scaled);
    csvm_output_close(output);
    csvm_scaling_free(scaling);
    return 0;
}
