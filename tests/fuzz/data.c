/* A data file: what is read is trained on, with a type and kernel that its length picks. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    csvm_context *context = fuzz_context();
    csvm_data *data = NULL;
    const char *path = fuzz_file(bytes, size);
    if (csvm_data_read(context, path, &data) != CSVM_OK)
        return 0;
    csvm_options *options = csvm_options_new();
    csvm_options_set(context, options, CSVM_TYPE, (double)(size % 10));
    csvm_options_set(context, options, CSVM_KERNEL, (double)(size % 7 % 5));
    csvm_options_set(context, options, CSVM_SCALE, size % 3 == 0);
    csvm_options_set(context, options, CSVM_PROBABILITY, size % 11 == 0);
    csvm_model *model = train_briefly(data, options);
    if (model)
        must_predict_file(model, path);
    csvm_data_read_weights(context, data, path);
    csvm_data_read_groups(context, data, path);
    csvm_model_free(model);
    csvm_options_free(options);
    csvm_data_free(data);
    return 0;
}
