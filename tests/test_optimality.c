/* Every type reaches its optimum, on every path through the solver and the kernel. */
#include "certificate.h"
#include "plain.h"
#include "simd/simd.h"
#include "suites.h"

static const csvm_type COST_CLASSIFIERS[] = {CSVM_C_SVC, CSVM_CIRCULAR, CSVM_BINARY_RELEVANCE,
                                             CSVM_CIRCULAR_ADJACENT, CSVM_ONE_VS_ALL};
enum { RING_SIZES = 10, DEFINITE_KERNELS = CSVM_RBF + 1 };

/* Each type, each ring from 3 to 12 and each kernel, with the other hardships drawn at random. */
START_TEST(small_classifiers_close_the_gap)
{
    uint64_t seed = (uint64_t)_i;
    struct settings settings =
        usual_settings(COST_CLASSIFIERS[_i / (RING_SIZES * DEFINITE_KERNELS)]);
    struct shape shape = {.seed = _i, .classes = 3 + _i % RING_SIZES};
    shape.rows = 36 + draw_below(&seed, 60);
    shape.columns = 2 + draw_below(&seed, 8);
    shape.duplicates = draw_below(&seed, 2);
    shape.weighted = draw_below(&seed, 2);
    shape.missing = draw_below(&seed, 3) == 0 ? 1 + draw_below(&seed, shape.classes) : 0;
    settings.kernel = (csvm_kernel)(_i / RING_SIZES % DEFINITE_KERNELS);
    settings.cost = exp2(draw_between(&seed, -4, 5));
    settings.gamma = exp2(draw_between(&seed, -2, 1));
    struct sample sample = sample_draw(shape);
    settings.heavy_label = sample.y[0];
    settings.heavy_weight = draw_below(&seed, 2) * 2.5;
    if (settings.type != CSVM_C_SVC && settings.type != CSVM_ONE_VS_ALL)
        settings.ring = format("1..%d", shape.classes);
    require_optimal(&sample, &settings);
}
END_TEST

START_TEST(small_problems_of_the_other_types_close_the_gap)
{
    uint64_t seed = (uint64_t)_i;
    struct settings settings = usual_settings((csvm_type)(CSVM_NU_SVC + _i % 4));
    struct shape shape = {.seed = _i, .rows = 50 + _i, .columns = 5, .classes = 2 + _i % 5};
    shape.duplicates = draw_below(&seed, 2);
    shape.weighted = settings.type == CSVM_EPSILON_SVR && draw_below(&seed, 2);
    settings.kernel = (csvm_kernel)(_i % DEFINITE_KERNELS);
    settings.cost = exp2(draw_between(&seed, -3, 3));
    settings.nu = settings.type == CSVM_NU_SVC ? draw_between(&seed, 0.6, 0.9)
                                               : draw_between(&seed, 0.1, 0.6);
    settings.epsilon = draw_between(&seed, 0, 0.4);
    struct sample sample = sample_for(settings.type, shape);
    require_optimal(&sample, &settings);
}
END_TEST

/* Each has more variables than a working set holds. Fields left at 0 keep the usual setting. */
static const struct scenario {
    struct shape shape;
    double tolerance, cache_size;
    bool no_shrinking;
} SCENARIOS[] = {
    {{.rows = 1300, .columns = 4, .classes = 3, .duplicates = true}},
    {{.rows = 700, .columns = 4, .classes = 4}, .no_shrinking = true},
    {{.rows = 700, .columns = 6, .classes = 3}, .tolerance = 1e-8},
    {{.rows = 600, .columns = 60, .nonzeros = 5, .classes = 5}},
    {{.rows = 600, .columns = 1500, .nonzeros = 12, .classes = 4}},
    {{.rows = 420, .columns = 230, .classes = 3}},
    {{.rows = 420, .columns = 230, .classes = 3}, .cache_size = 0.1},
};

START_TEST(large_problems_close_the_gap)
{
    struct scenario scenario = SCENARIOS[_i / TYPES];
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    settings.shrinking = !scenario.no_shrinking;
    if (scenario.tolerance > 0)
        settings.tolerance = scenario.tolerance;
    if (scenario.cache_size > 0)
        settings.cache_size = scenario.cache_size;
    scenario.shape.seed = _i;
    struct sample sample = sample_for(settings.type, scenario.shape);
    require_optimal(&sample, &settings);
}
END_TEST

START_TEST(distance_kernels_close_the_gap)
{
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    settings.kernel = _i / TYPES % 2 ? CSVM_LAPLACIAN : CSVM_EXPONENTIAL;
    struct shape shape = {.seed = _i, .rows = 330, .columns = 5, .classes = 4};
    shape.duplicates = settings.type != CSVM_NU_SVC; /* which they would leave without a margin */
    if (_i >= 2 * TYPES) {
        shape.columns = 60;
        shape.nonzeros = 5;
    }
    struct sample sample = sample_for(settings.type, shape);
    require_optimal(&sample, &settings);
}
END_TEST

/* Wide rings are solved in stages. */
START_TEST(wide_rings_close_the_gap)
{
    static const int SIZES[] = {11, 16, 36, 45, 101, 360, 72, 360};
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    settings.ring = format("1..%d", SIZES[_i]);
    if (_i >= 6) { /* ill-conditioned */
        settings.cost = 256;
        settings.gamma = 1.0 / 32;
    }
    struct sample sample = sample_draw((struct shape){
        .seed = _i, .rows = 400, .columns = 4, .classes = SIZES[_i], .weighted = true});
    require_optimal(&sample, &settings);
}
END_TEST

/* The kernel matrix is nearly singular here. */
START_TEST(large_cost_with_small_gamma_closes_the_gap)
{
    struct settings settings = usual_settings(COST_CLASSIFIERS[_i]);
    settings.cost = 2048;
    settings.gamma = 1.0 / 128;
    struct sample sample =
        sample_draw((struct shape){.seed = _i, .rows = 120, .columns = 4, .classes = 6});
    require_optimal(&sample, &settings);
}
END_TEST

START_TEST(each_instruction_set_closes_the_gap)
{
    const char *name = instruction_set(_i / TYPES);
    ck_assert_int_eq(setenv("CIRCSVM_SIMD", name, 1), 0);
    ck_assert_str_eq(simd_chosen(test_context)->name, name);
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    struct shape shape = {.seed = _i, .rows = 330, .columns = 5, .classes = 3 + _i % 4};
    struct sample dense = sample_for(settings.type, shape);
    require_optimal(&dense, &settings);

    shape.columns = 40;
    shape.nonzeros = 4;
    settings.tolerance = 1e-7;
    struct sample sparse = sample_for(settings.type, shape);
    require_optimal(&sparse, &settings);
}
END_TEST

/* Expanding the squared distance would lose every digit of these. */
START_TEST(large_offsets_keep_small_differences)
{
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    bool has_far_clusters = _i >= TYPES;
    struct sample sample = sample_for(
        settings.type, (struct shape){.seed = _i, .rows = 90, .columns = 3, .classes = 4});
    for (int i = 0; i < sample.rows; i++) {
        sample.x[i][0].value += 1.7e9;
        sample.x[i][1].value += has_far_clusters && i % 3 == 0 ? 3e7 : -4e5;
    }
    require_optimal(&sample, &settings);
}
END_TEST

START_TEST(precomputed_kernel_equals_the_explicit_one)
{
    struct settings settings = usual_settings((csvm_type)_i);
    settings.tolerance = 1e-9;
    struct shape shape = {.seed = _i, .rows = 150, .columns = 4, .classes = 5};
    struct sample training = sample_for(settings.type, shape);
    shape.seed += TYPES;
    struct sample test = sample_for(settings.type, shape);
    struct predictions expected = predict(train(&training, &settings), &test);

    struct sample training_values = plain_precomputed(&settings, &training, &training);
    struct sample test_values = plain_precomputed(&settings, &test, &training);
    settings.kernel = CSVM_PRECOMPUTED;
    const csvm_model *model = train(&training_values, &settings);
    struct predictions found = predict(model, &test_values);
    for (size_t k = 0; k < found.outputs * (size_t)test.rows; k++)
        require_near(found.values[k], expected.values[k], 1e-6);
    require_same_predictions(predict(model_from_text(model_text(model)), &test_values), found,
                             test.rows);
}
END_TEST

SUITE(optimality)
{
    tcase_add_loop_test(tests, small_classifiers_close_the_gap, 0,
                        COUNT(COST_CLASSIFIERS) * RING_SIZES * DEFINITE_KERNELS);
    tcase_add_loop_test(tests, small_problems_of_the_other_types_close_the_gap, 0, 36);
    tcase_add_loop_test(tests, large_problems_close_the_gap, 0, COUNT(SCENARIOS) * TYPES);
    tcase_add_loop_test(tests, distance_kernels_close_the_gap, 0, 4 * TYPES);
    tcase_add_loop_test(tests, wide_rings_close_the_gap, 0, 8);
    tcase_add_loop_test(tests, large_cost_with_small_gamma_closes_the_gap, 0,
                        COUNT(COST_CLASSIFIERS));
    tcase_add_loop_test(tests, each_instruction_set_closes_the_gap, 0,
                        instruction_set_count() * TYPES);
    tcase_add_loop_test(tests, large_offsets_keep_small_differences, 0, 2 * TYPES);
    tcase_add_loop_test(tests, precomputed_kernel_equals_the_explicit_one, 0, TYPES);
}
