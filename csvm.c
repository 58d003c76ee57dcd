/* csvm.h: contexts, options, rings and scores. The rest of it is in src/api/. */
#include "api/export.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "data/presets.h"
#include "kernel/formula.h"

#include "learn/ring_choice.h"
#include "model/codes.h"
#include "select/jobs.h"
#include "select/scores.h"

csvm_context *csvm_context_new(void)
{
    return calloc(1, sizeof(csvm_context));
}

void csvm_context_free(csvm_context *context)
{
    free(context);
}

const char *csvm_context_message(const csvm_context *context)
{
    return context->message;
}

csvm_cause csvm_context_cause(const csvm_context *context)
{
    return (context->warning ? context->warning : &context->topic)->cause;
}

const char *csvm_context_subject(const csvm_context *context)
{
    return (context->warning ? context->warning : &context->topic)->subject;
}

void csvm_context_set_speller(csvm_context *context, csvm_speller *speller, void *user)
{
    context->speller = speller;
    context->speller_user = user;
}

void csvm_context_set_threads(csvm_context *context, int threads)
{
    context->threads = threads;
}

int csvm_context_threads(csvm_context *context)
{
    return (int)parallel_threads(context);
}

void csvm_context_set_log(csvm_context *context, csvm_text_callback *log, void *user)
{
    context->log = (struct text_sink){log, user};
}

void csvm_context_set_warnings(csvm_context *context, csvm_text_callback *warn, void *user)
{
    context->warnings = (struct text_sink){warn, user};
}

void csvm_context_set_progress(csvm_context *context, csvm_progress_callback *progress, void *user)
{
    context->progress = progress;
    context->progress_user = user;
}

void csvm_context_set_progress_interval(csvm_context *context, double seconds)
{
    context->progress_interval = seconds;
}

const char *csvm_type_name(int type)
{
    return type_name(type);
}

const char *csvm_kernel_name(int kernel)
{
    return kernel_name(kernel);
}

int csvm_type_has(int type, csvm_trait trait)
{
    return type_has((csvm_type)type, trait);
}

int csvm_kernel_has(int kernel, csvm_trait trait)
{
    const struct kernel_traits *its = kernel_traits(kernel);
    return its && ((trait == CSVM_USES_GAMMA && its->has_gamma) ||
                   (trait == CSVM_USES_DEGREE && its->has_degree) ||
                   (trait == CSVM_USES_COEF0 && its->has_coef0) ||
                   (trait == CSVM_IS_PRECOMPUTED && its->is_precomputed) ||
                   (trait == CSVM_IS_ADDED && its->is_added));
}

csvm_options *csvm_options_new(void)
{
    csvm_options *options = malloc(sizeof *options);
    if (options)
        options_set_defaults(options);
    return options;
}

void csvm_options_free(csvm_options *options)
{
    if (options)
        free(options->weights);
    free(options);
}

csvm_status csvm_options_set(csvm_context *context, csvm_options *options, csvm_option option,
                             double value)
{
    context_begin(context);
    options_set(context, options, option, value);
    return context->status;
}

double csvm_options_get(const csvm_options *options, csvm_option option)
{
    return options_get(options, option);
}

csvm_status csvm_options_set_ring(csvm_context *context, csvm_options *options, const char *labels)
{
    context_begin(context);
    csvm_ring ring;
    if (ring_parse(context, labels, &ring))
        options->ring = ring;
    return context->status;
}

void csvm_options_copy_ring(csvm_options *options, const csvm_ring *ring)
{
    options_fix_ring(options, ring);
}

csvm_status csvm_options_weigh_class(csvm_context *context, csvm_options *options, double label,
                                     double weight)
{
    context_begin(context);
    options_weigh_class(context, options, label, weight);
    return context->status;
}

csvm_status csvm_ring_new(csvm_context *context, const csvm_options *options, const csvm_data *data,
                          csvm_ring **ring)
{
    context_begin(context);
    *ring = allocate(context, 1, sizeof **ring);
    if (*ring && !ring_choose(context, options, data, *ring)) {
        free(*ring);
        *ring = NULL;
    }
    return context->status;
}

void csvm_ring_free(csvm_ring *ring)
{
    free(ring);
}

int csvm_ring_size(const csvm_ring *ring)
{
    return ring->size;
}

double csvm_ring_period(const csvm_ring *ring)
{
    return ring->period;
}

int csvm_ring_place(const csvm_ring *ring, double label)
{
    return ring_place(ring, label);
}

double csvm_ring_label(const csvm_ring *ring, int place)
{
    return ring->labels[place];
}

const csvm_preset *csvm_preset_named(const char *name)
{
    return preset_named(name);
}

int csvm_ring_distance(int size, int place, int other)
{
    return ring_distance(size, place, other);
}

int csvm_code_columns(int size)
{
    return code_columns(size);
}

int csvm_code(int size, int place, int column)
{
    return code(size, place, column);
}

int csvm_code_decode(int size, const double *values)
{
    return code_decode(size, values);
}

csvm_status csvm_scores_new(csvm_context *context, const csvm_model *model, csvm_scores **scores)
{
    context_begin(context);
    *scores = scores_new(context, model->decoder.type, &model->ring);
    if (*scores)
        scores_follow_model(*scores, model);
    return context->status;
}

csvm_status csvm_scores_for_ring(csvm_context *context, const csvm_ring *ring, csvm_scores **scores)
{
    context_begin(context);
    *scores = scores_new(context, CSVM_CIRCULAR, ring);
    return context->status;
}

void csvm_scores_add(csvm_scores *scores, size_t rows, const double *truth, const double *labels,
                     const double *angles)
{
    scores_add_rows(scores, rows, truth, NULL,
                    &(csvm_predictions){.labels = (double *)labels, .angles = (double *)angles});
}

void csvm_scores_add_predictions(csvm_scores *scores, size_t rows, const double *truth,
                                 const double *weights, const csvm_predictions *predictions)
{
    scores_add_rows(scores, rows, truth, weights, predictions);
}

const char *csvm_score_name(csvm_score score)
{
    return score_name(score);
}

int csvm_score_is_error(csvm_score score)
{
    return score_is_error(score);
}

double csvm_scores_get(const csvm_scores *scores, csvm_score score)
{
    return scores_get(scores, score);
}

void csvm_scores_free(csvm_scores *scores)
{
    free(scores);
}

csvm_status csvm_cross_validate(csvm_context *context, const csvm_data *data,
                                const csvm_options *options, size_t folds, double *labels,
                                csvm_scores **scores)
{
    csvm_summary *summary = NULL;
    csvm_validate(context, data, options, folds, &summary);
    if (summary && labels)
        memcpy(labels, summary->horizons->held_out, data->count * sizeof *labels);
    if (scores)
        *scores = summary ? summary->horizons->scores : NULL;
    if (summary && scores)
        summary->horizons->scores = NULL;
    summary_free(summary);
    return context->status;
}
