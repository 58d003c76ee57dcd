/* The page around the pictures: its title, scores and captions. */
#include <math.h>

#include "report/tally.h"

enum { LONGEST_TITLE = 120 };

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'/>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'/>\n<style>\n"
    "body{font:16px/1.4 system-ui,sans-serif;color:#1d2939;background:#fff;max-width:1500px;"
    "margin:28px auto;padding:0 28px}\n"
    "h1{font-size:28px;margin:0;overflow-wrap:anywhere}h2{font-size:18px;margin:0 0 6px}\n"
    "p,dt{color:#475467;margin:4px 0}figure p,dt{font-size:14px}\n"
    "dl{display:flex;flex-wrap:wrap;gap:8px 44px;margin:18px 0 22px;padding:12px 0;"
    "border:solid #d0d5dd;border-width:1px 0}dd{margin:0;font-size:28px;font-weight:600}\n"
    "main{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(360px,100%),1fr));gap:"
    "28px}\n"
    "figure{margin:0;break-inside:avoid}svg{text-anchor:middle;overflow:visible;fill:#1d2939}\n"
    "text{dominant-baseline:central}.axis{font-size:16px;font-weight:600}\n"
    ".rule{fill:none;stroke:#c3c9d4}.petal{fill:#2171b5;stroke:#fff}.dots{fill-opacity:.75}\n"
    ".note{font-size:13px;fill:#475467;paint-order:stroke;stroke:#fff;stroke-width:4}\n"
    ".wide{grid-column:1/-1}.band{fill:none;stroke:#c6dbef}\n"
    ".line{fill:none;stroke-width:2.5;stroke-linejoin:round}\n"
    "table{border-collapse:collapse;margin:18px 0 26px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:6px 0 6px 28px;text-align:right;border-bottom:1px solid #d0d5dd}\n"
    "th{font-size:14px;font-weight:400;color:#475467}td{font-size:20px}th:first-child,td:first-"
    "child{padding-left:0}\n"
    "</style>\n";

static void write_title(csvm_output *output, const struct report *report, const char *test_name)
{
    const char *label = csvm_model_column(report->model, 0);
    markup_text(output, label ? label : "Labels", LONGEST_TITLE);
    markup(output, " predicted for ");
    markup_text(output, test_name, LONGEST_TITLE);
}

/* Nothing is written for NaN. */
static void write_score(csvm_output *output, const char *name, double value, int decimals,
                        const char *unit)
{
    if (!isnan(value))
        markup(output, "<div><dt>%s</dt><dd>%.*f%s</dd></div>\n", name, decimals, value, unit);
}

double period_of(const struct report *report)
{
    return report->ring ? csvm_ring_period(report->ring) : 0;
}

const char *unit_of(const struct report *report)
{
    return period_of(report) == 360 ? "&#176;" : "";
}

static void write_scores(csvm_output *output, const struct report *report)
{
    const struct outlook *outlook = report->outlook;
    const csvm_scores *scores = outlook->scores;
    int decimals = period_of(report) >= 100 ? 1 : 3;
    markup(output, "<dl>\n");
    write_score(output, "Rows", (double)report->rows, 0, "");
    if (report->scored < report->rows)
        write_score(output, "With a true class", (double)report->scored, 0, "");
    write_score(output, "Mean angular error", csvm_scores_get(scores, CSVM_ANGULAR_ERROR), decimals,
                unit_of(report));
    write_score(output, "Circular MAE, in steps", csvm_scores_get(scores, CSVM_CIRCULAR_MAE), 3,
                "");
    write_score(output, "Accuracy", csvm_scores_get(scores, CSVM_ACCURACY), 1, "%");
    write_score(output, "Large errors", csvm_scores_get(scores, CSVM_LARGE_ERRORS), 1, "%");
    write_score(output, "Circular CRPS", csvm_scores_get(scores, CSVM_CIRCULAR_CRPS), decimals,
                unit_of(report));
    for (size_t arc = 0; arc < outlook->wanted->written_arcs; arc++) {
        char name[64];
        snprintf(name, sizeof name, "Within the %g%% arc", 100 * outlook->wanted->coverages[arc]);
        write_score(output, name, csvm_scores_get(outlook->arc_scores[arc], CSVM_ARC_COVERAGE), 1,
                    "%");
        snprintf(name, sizeof name, "Mean %g%% arc%s", 100 * outlook->wanted->coverages[arc],
                 period_of(report) > 0 ? "" : ", in classes");
        write_score(output, name, csvm_scores_get(outlook->arc_scores[arc], CSVM_ARC_WIDTH), 1,
                    unit_of(report));
    }
    markup(output, "</dl>\n");
}

const char *metric_name(const struct report *report)
{
    csvm_score metric = csvm_baselines_metric(report->outlook->baselines);
    return metric == CSVM_ANGULAR_ERROR  ? "Mean angular error"
           : metric == CSVM_CIRCULAR_MAE ? "Circular MAE, in steps"
           : metric == CSVM_ACCURACY     ? "Accuracy, in per cent"
                                         : "Mean squared error";
}

static void write_figure(csvm_output *output, double value, const char *unit)
{
    markup(output,
           isnan(value)        ? "<td></td>"
           : fabs(value) >= 10 ? "<td>%.1f%s</td>"
                               : "<td>%.3g%s</td>",
           value, unit);
}

/* Skill is the share of the error of no change that the forecast does without. */
static void write_horizon(csvm_output *output, const struct report *report,
                          const struct outlook *outlook)
{
    csvm_score metric = csvm_baselines_metric(outlook->baselines);
    double score = csvm_scores_get(outlook->scores, metric);
    double no_change = csvm_baselines_no_change(outlook->baselines);
    double perfect = metric == CSVM_ACCURACY ? 100 : 0;
    markup(output, "<tr><td>");
    markup_text(output, outlook->ahead, LONGEST_NAME);
    markup(output, "</td><td>%.0f</td>", csvm_scores_get(outlook->scores, CSVM_ROWS_SCORED));
    write_figure(output, score, unit_of(report));
    write_figure(output, no_change, unit_of(report));
    write_figure(output, csvm_baselines_best_constant(outlook->baselines), unit_of(report));
    write_figure(
        output,
        no_change == perfect ? NAN : round(1000 * (no_change - score) / (no_change - perfect)) / 10,
        "%");
    if (has_arcs(outlook->model))
        write_figure(output, csvm_scores_get(outlook->scores, CSVM_CIRCULAR_CRPS), unit_of(report));
    for (size_t arc = 0; arc < outlook->wanted->written_arcs; arc++) {
        write_figure(output, csvm_scores_get(outlook->arc_scores[arc], CSVM_ARC_COVERAGE), "%");
        write_figure(output, csvm_scores_get(outlook->arc_scores[arc], CSVM_ARC_WIDTH),
                     unit_of(report));
    }
    markup(output, "</tr>\n");
}

static void write_horizons(csvm_output *output, const struct report *report)
{
    const struct predictions_file *file = report->file;
    markup(output,
           "<div style='overflow-x:auto'><table><tr><th>Ahead</th><th>Rows "
           "scored</th><th>%s</th><th>No change</th><th>Best constant</th>"
           "<th>Skill over no change</th>%s",
           metric_name(report), has_arcs(report->model) ? "<th>Circular CRPS</th>" : "");
    for (size_t arc = 0; arc < file->wanted.written_arcs; arc++)
        markup(output, "<th>Within the %g%% arc</th><th>Its mean width</th>",
               100 * file->wanted.coverages[arc]);
    markup(output, "</tr>\n");
    for (size_t h = 0; h < file->horizons; h++)
        write_horizon(output, report, &file->outlooks[h]);
    markup(output, "</table></div>\n");
}

/* Of a forecast, it names the horizon that is shown. */
static void open_figure(csvm_output *output, const struct report *report, const char *title)
{
    markup(output, "<figure><h2>%s", title);
    if (report->outlook->ahead) {
        markup(output, ", ");
        markup_text(output, report->outlook->ahead, LONGEST_NAME);
        markup(output, " ahead");
    }
    markup(output, "</h2>\n");
}

static void write_trace(csvm_output *output, const struct report *report)
{
    const struct trace *trace = &report->trace;
    markup(output, "<div class='wide'>");
    open_figure(output, report, "The latest forecasts");
    draw_trace(output, report);
    markup(output, "<p>Each is drawn at the time that it is for");
    if (trace->arc < report->file->wanted.arcs)
        markup(output, ", with its %g%% arc", 100 * report->file->wanted.coverages[trace->arc]);
    if (*trace->series) {
        markup(output, ". The series is ");
        markup_text(output, trace->series, LONGEST_TITLE);
    }
    markup(output, ".</p></figure></div>\n");
}

static void write_skill(csvm_output *output, const struct report *report)
{
    markup(output, "<figure><h2>Skill by horizon</h2>\n");
    draw_skill(output, report);
    markup(output, "<p>All three are scored on the same rows. The best constant is the one answer "
                   "that suits those rows best.</p></figure>\n");
    open_figure(output, report,
                csvm_baselines_metric(report->outlook->baselines) == CSVM_ACCURACY
                    ? "Accuracy over time"
                    : "Error over time");
    draw_timeline(output, report);
    markup(output, "<p>By the time at which the forecast was made.</p></figure>\n");
    if (!has_arcs(report->model))
        return;
    markup(output, "<figure><h2>Stated and actual coverage</h2>\n");
    draw_coverage(output, report);
    markup(output, "<p>How often an arc held the truth. Below the diagonal, the arcs are too "
                   "narrow.</p></figure>\n");
}

static void write_plane(csvm_output *output, const struct report *report)
{
    open_figure(output, report, "The rows in the plane");
    draw_plane(output, report);
    markup(output, "<p>Each row lies in the direction that the model gives it%s.",
           report->scored > 0 ? ", and has the colour of its true class" : "");
    if (report->dot_count < report->rows)
        markup(output, " A random %zu are shown.", report->dot_count);
    markup(output, "</p></figure>\n");
}

static void write_rose(csvm_output *output, const struct report *report)
{
    open_figure(output, report, report->scored > 0 ? "Errors" : "Predictions");
    draw_rose(output, report);
    markup(output, "<p>%sA petal's area is its share of the rows.</p></figure>\n",
           report->scored == 0     ? ""
           : period_of(report) > 0 ? "Predicted minus true direction. "
                                   : "Predicted minus true class. ");
}

static void write_confusion(csvm_output *output, const struct report *report)
{
    open_figure(output, report, "Confusion matrix");
    draw_confusion(output, report);
    markup(output, "<p>Per cent of each true class%s.",
           report->ring ? ", in ring order, so the edges join" : "");
    if (report->classes_per_bin > 1)
        markup(output, " A cell holds %d neighbouring classes.", report->classes_per_bin);
    if (!report->ring && report->bins < report->classes)
        markup(output, " Only the first %d classes are counted.", report->bins);
    markup(output, "</p></figure>\n");
}

static void write_importance(csvm_output *output, const struct report *report)
{
    markup(output, "<figure><h2>What the model depends on</h2>\n");
    draw_importance(output, report);
    markup(output, "<p>Each column's share of its sensitivity, found in training.</p></figure>\n");
}

void report_write(const struct report *report, const char *test_name, const char *model_name,
                  csvm_output *output)
{
    csvm_output_text(output, HEAD);
    markup(output, "<title>");
    write_title(output, report, test_name);
    markup(output, "</title></head>\n<body><h1>");
    write_title(output, report, test_name);
    markup(output, "</h1>\n<p>");
    if (report->trace.count > 0 && report->has_dates) {
        char first[DATE_SIZE];
        char last[DATE_SIZE];
        markup(output, "Forecasts made from %s to %s UTC. ",
               spell_date(report->first_time, "%Y-%m-%d %H:%M", first),
               spell_date(report->last_time, "%Y-%m-%d %H:%M", last));
    }
    markup(output, "A model of type %s, with ", csvm_type_name(csvm_model_type(report->model)));
    if (csvm_model_labels(report->model))
        markup(output, "%d classes and ", report->classes);
    markup(output, "%zu support vectors, from ", csvm_model_support_vectors(report->model));
    markup_text(output, model_name, LONGEST_TITLE);
    markup(output, "</p>\n");
    bool has_skill = report->timeline.length > 0;
    (has_skill ? write_horizons : write_scores)(output, report);
    markup(output, "<main>\n");
    if (has_skill)
        write_skill(output, report);
    if (report->trace.count > 0)
        write_trace(output, report);
    if (report->dot_count > 0)
        write_plane(output, report);
    if (report->ring)
        write_rose(output, report);
    if (report->scored > 0)
        write_confusion(output, report);
    if (!isnan(csvm_model_importance(report->file->model, 0)))
        write_importance(output, report);
    markup(output, "</main></body></html>\n");
}
