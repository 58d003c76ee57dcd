/* Trains a circular SVM through csvm.h, and predicts with it through svm.h. C or C++. */
#include <csvm.h>
#include <stdio.h>
#include <svm.h>

static int train_compass(const char *path)
{
    const double points[] = {0, 1, 1, 0, 0, -1, -1, 0}, labels[] = {1, 2, 3, 4};
    csvm_context *context = csvm_context_new();
    csvm_options *options = csvm_options_new();
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    int failed = csvm_options_set(context, options, CSVM_TYPE, CSVM_CIRCULAR) ||
                 csvm_data_from_dense(context, 4, 2, points, labels, &data) ||
                 csvm_train(context, data, options, &model) ||
                 csvm_model_save(context, model, path);
    if (failed)
        fprintf(stderr, "%s\n", csvm_context_message(context));
    csvm_model_free(model);
    csvm_data_free(data);
    csvm_options_free(options);
    csvm_context_free(context);
    return failed;
}

int main(void)
{
    struct svm_model *model = train_compass("model") ? NULL : svm_load_model("model");
    if (!model)
        return 1;
    const struct svm_node south[] = {{1, 0.1}, {2, -0.9}, {-1, 0}};
    printf("%s %g\n", CSVM_VERSION, svm_predict(model, south));
    svm_free_and_destroy_model(&model);
    return 0;
}
