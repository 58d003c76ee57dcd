#include "learning.h"

static void release_options(void *options)
{
    csvm_options_free(options);
}

static void release_model(void *model)
{
    csvm_model_free(model);
}

struct settings usual_settings(csvm_type type)
{
    return (struct settings){.type = type,
                             .kernel = CSVM_RBF,
                             .degree = 3,
                             .gamma = 1,
                             .coef0 = 0.5,
                             .cost = 1,
                             .nu = 0.5,
                             .epsilon = 0.1,
                             .tolerance = 1e-3,
                             .cache_size = 100,
                             .shrinking = true};
}

csvm_options *options_from(const struct settings *settings)
{
    const double values[] = {
        [CSVM_TYPE] = settings->type,
        [CSVM_KERNEL] = settings->kernel,
        [CSVM_DEGREE] = settings->degree,
        [CSVM_GAMMA] = settings->gamma,
        [CSVM_COEF0] = settings->coef0,
        [CSVM_COST] = settings->cost,
        [CSVM_NU] = settings->nu,
        [CSVM_EPSILON] = settings->epsilon,
        [CSVM_PROBABILITY] = settings->probability,
        [CSVM_CACHE_SIZE] = settings->cache_size,
        [CSVM_TOLERANCE] = settings->tolerance,
        [CSVM_SHRINKING] = settings->shrinking,
    };
    csvm_options *options = until_end(csvm_options_new(), release_options);
    for (int option = 0; option < COUNT(values); option++)
        require_ok(csvm_options_set(test_context, options, (csvm_option)option, values[option]));
    if (settings->heavy_weight > 0)
        require_ok(csvm_options_weigh_class(test_context, options, settings->heavy_label,
                                            settings->heavy_weight));
    if (settings->ring)
        require_ok(csvm_options_set_ring(test_context, options, settings->ring));
    if (settings->period > 0)
        require_ok(csvm_options_set(test_context, options, CSVM_PERIOD, settings->period));
    if (settings->sectors > 0)
        require_ok(csvm_options_set(test_context, options, CSVM_SECTORS, settings->sectors));
    return options;
}

csvm_model *train(const struct sample *sample, const struct settings *settings)
{
    csvm_model *model = NULL;
    require_ok(csvm_train(test_context, sample_data(sample), options_from(settings), &model));
    return until_end(model, release_model);
}

struct predictions predict(const csvm_model *model, const struct sample *sample)
{
    size_t rows = (size_t)sample->rows;
    size_t outputs = csvm_model_outputs(model);
    struct predictions found = {outputs, scratch(rows, sizeof(double)),
                                scratch(rows * outputs, sizeof(double)),
                                csvm_model_ring(model) ? scratch(rows, sizeof(double)) : NULL};
    require_ok(csvm_predict(test_context, model, sample_data(sample),
                            &(csvm_predictions){found.labels, found.values, found.angles}));
    return found;
}

void require_same_predictions(struct predictions found, struct predictions expected, int rows)
{
    require(found.outputs == expected.outputs && !found.angles == !expected.angles,
            "the models give different outputs");
    require_same_bits(found.labels, expected.labels, (size_t)rows);
    require_same_bits(found.values, expected.values, (size_t)rows * found.outputs);
    if (found.angles && expected.angles)
        require_same_bits(found.angles, expected.angles, (size_t)rows);
}

const char *model_text(const csvm_model *model)
{
    char *text = NULL;
    require_ok(csvm_model_to_text(test_context, model, &text));
    return until_end(text, free);
}

csvm_model *model_from_text(const char *text)
{
    csvm_model *model = NULL;
    require_ok(csvm_model_from_text(test_context, text, &model));
    return until_end(model, release_model);
}

csvm_model *load_model(const char *path)
{
    csvm_model *model = NULL;
    require_ok(csvm_model_load(test_context, path, &model));
    return until_end(model, release_model);
}
