/* A model file: whatever loads must predict, and be saved and loaded again unchanged. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    csvm_model *model = NULL;
    if (csvm_model_load(fuzz_context(), fuzz_file(bytes, size), &model) != CSVM_OK)
        return 0;
    must_predict(model, fuzz_rows());
    must_predict_file(model, csvm_model_column(model, 0) ? "tests/data/models/table.csv"
                                                         : "tests/data/models/kernel.txt");
    must_reload(model);
    csvm_model_free(model);
    return 0;
}
