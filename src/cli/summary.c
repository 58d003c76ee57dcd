#include "cli/summary.h"

#include <math.h>

enum { MOST_LISTED_COLUMNS = 40 };

static void print_scores(FILE *stream, const csvm_scores *scores)
{
    double accuracy = csvm_scores_get(scores, CSVM_ACCURACY);
    if (isnan(accuracy))
        fprintf(stream,
                "Cross Validation Mean squared error = %g\n"
                "Cross Validation Squared correlation coefficient = %g\n",
                csvm_scores_get(scores, CSVM_SQUARED_ERROR),
                csvm_scores_get(scores, CSVM_SQUARED_CORRELATION));
    else
        fprintf(stream, "Cross Validation Accuracy = %g%%\n", accuracy);
    print_circular_scores(stream, "Cross Validation ", scores);
    if (!isnan(csvm_scores_get(scores, CSVM_CIRCULAR_CRPS)))
        fprintf(stream, "Cross Validation Circular CRPS = %g\n",
                csvm_scores_get(scores, CSVM_CIRCULAR_CRPS));
}

static void print_horizon(FILE *stream, const csvm_summary *summary, size_t horizon)
{
    const char *ahead = csvm_summary_ahead(summary, horizon);
    const csvm_baselines *baselines = csvm_summary_baselines(summary, horizon);
    if (ahead)
        fprintf(stream, "ahead %s\n", ahead);
    print_scores(stream, csvm_summary_scores(summary, horizon));
    if (ahead)
        fprintf(stream, "No change = %g\n", csvm_baselines_no_change(baselines));
    if (ahead || csvm_summary_options(summary))
        fprintf(stream, "Best constant = %g\n", csvm_baselines_best_constant(baselines));
}

static void print_kernels(FILE *stream, const csvm_options *options)
{
    const csvm_blend_part *part = NULL;
    for (size_t i = 0; (part = csvm_options_blend_part(options, i)); i++)
        fprintf(stream, "%s%d:%.15g:%.15g", i == 0 ? " --blend " : ",", (int)part->kernel,
                part->gamma, part->cost);
    if (csvm_options_blend_part(options, 0))
        return;
    int type = (int)csvm_options_get(options, CSVM_TYPE);
    int kernel = (int)csvm_options_get(options, CSVM_KERNEL);
    fprintf(stream, " -t %d", kernel);
    if (csvm_kernel_has(kernel, CSVM_USES_GAMMA))
        fprintf(stream, " -g %.15g", csvm_options_get(options, CSVM_GAMMA));
    if (csvm_type_has(type, CSVM_USES_COST))
        fprintf(stream, " -c %.15g", csvm_options_get(options, CSVM_COST));
    else
        fprintf(stream, " -n %.15g", csvm_options_get(options, CSVM_NU));
    if (csvm_type_has(type, CSVM_USES_EPSILON))
        fprintf(stream, " -p %.15g", csvm_options_get(options, CSVM_EPSILON));
}

/* As options that, added to the same command, skip the search and make the same model. */
static void print_choice(FILE *stream, const csvm_options *options)
{
    fprintf(stream, "Chosen options: --auto -s %g", csvm_options_get(options, CSVM_TYPE));
    print_kernels(stream, options);
    fprintf(stream, " --widths %g", csvm_options_get(options, CSVM_WIDTH_ROUNDS));
    if (csvm_options_get(options, CSVM_REGION_ROWS) > 0)
        fprintf(stream, " --region %g", csvm_options_get(options, CSVM_REGION_ROWS));
    fputs(csvm_options_get(options, CSVM_SCALE) != 0 ? " --scale\n" : " --no-scale\n", stream);
}

static bool ranks_before(const csvm_summary *summary, size_t column, size_t other)
{
    double lead =
        csvm_summary_importance(summary, column) - csvm_summary_importance(summary, other);
    return lead > 0 || (lead == 0 && column < other);
}

/* The column that ranks next after `last`. The count of columns stands for none. */
static size_t next_in_rank(const csvm_summary *summary, size_t last)
{
    size_t count = csvm_summary_columns(summary);
    size_t next = count;
    for (size_t column = 0; column < count; column++)
        if ((last == count || ranks_before(summary, last, column)) &&
            (next == count || ranks_before(summary, column, next)))
            next = column;
    return next;
}

static void print_importances(FILE *stream, const csvm_summary *summary)
{
    size_t count = csvm_summary_columns(summary);
    size_t column = count;
    double rest = 100;
    if (count > 0)
        fputs("Importance:\n", stream);
    for (size_t rank = 0; rank < count && rank < MOST_LISTED_COLUMNS; rank++) {
        column = next_in_rank(summary, column);
        double percent = 100 * csvm_summary_importance(summary, column);
        rest -= percent;
        if (csvm_summary_column(summary, column))
            fprintf(stream, "%6.1f%% %s\n", percent, csvm_summary_column(summary, column));
        else
            fprintf(stream, "%6.1f%% feature %zu\n", percent, column + 1);
    }
    if (count > MOST_LISTED_COLUMNS)
        fprintf(stream, "%6.1f%% the other %zu\n", fmax(rest, 0), count - MOST_LISTED_COLUMNS);
}

void print_summary(FILE *stream, const csvm_summary *summary)
{
    if (csvm_summary_options(summary))
        print_choice(stream, csvm_summary_options(summary));
    for (size_t horizon = 0; horizon < csvm_summary_horizons(summary); horizon++)
        print_horizon(stream, summary, horizon);
    print_importances(stream, summary);
}
