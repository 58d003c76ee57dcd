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
    "</style>\n";

static const char *const METHODS[] = {[CSVM_C_SVC] = "C-SVC, one against one",
                                      [CSVM_NU_SVC] = "nu-SVC, one against one",
                                      [CSVM_CIRCULAR] = "Circular SVM",
                                      [CSVM_BINARY_RELEVANCE] = "Circular binary relevance",
                                      [CSVM_CIRCULAR_ADJACENT] =
                                          "Circular SVM with adjacent constraints",
                                      [CSVM_ONE_VS_ALL] = "C-SVC, one against all",
                                      [CSVM_CIRCULAR_SVR] = "Circular regression"};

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

static void write_scores(csvm_output *output, const struct report *report,
                         const csvm_scores *scores)
{
    double period = report->ring ? csvm_ring_period(report->ring) : 0;
    markup(output, "<dl>\n");
    write_score(output, "Rows", (double)report->rows, 0, "");
    if (report->scored < report->rows)
        write_score(output, "With a true class", (double)report->scored, 0, "");
    write_score(output, "Mean angular error", csvm_scores_get(scores, CSVM_ANGULAR_ERROR),
                period >= 100 ? 1 : 3, period == 360 ? "&#176;" : "");
    write_score(output, "Circular MAE, in steps", csvm_scores_get(scores, CSVM_CIRCULAR_MAE), 3,
                "");
    write_score(output, "Accuracy", csvm_scores_get(scores, CSVM_ACCURACY), 1, "%");
    write_score(output, "Large errors", csvm_scores_get(scores, CSVM_LARGE_ERRORS), 1, "%");
    if (report->coverage > 0) {
        char name[64];
        snprintf(name, sizeof name, "Within the %g%% arc", 100 * report->coverage);
        write_score(output, name, 100 * (double)report->covered / (double)report->scored, 1, "%");
        write_score(output, "Mean arc, in classes",
                    (double)report->arc_classes / (double)report->rows, 1, "");
    }
    markup(output, "</dl>\n");
}

static void write_plane(csvm_output *output, const struct report *report)
{
    markup(output, "<figure><h2>The rows in the plane</h2>\n");
    draw_plane(output, report);
    markup(output, "<p>Each row lies in the direction that the model gives it%s.",
           report->scored > 0 ? ", and has the colour of its true class" : "");
    if (report->dot_count < report->rows)
        markup(output, " A random %zu are shown.", report->dot_count);
    markup(output, "</p></figure>\n");
}

static void write_rose(csvm_output *output, const struct report *report)
{
    markup(output, "<figure><h2>%s</h2>\n", report->scored > 0 ? "Errors" : "Predictions");
    draw_rose(output, report);
    markup(output, "<p>%sA petal's area is its share of the rows.</p></figure>\n",
           report->scored == 0         ? ""
           : report->errors_are_angles ? "Predicted minus true direction. "
                                       : "Predicted minus true class. ");
}

static void write_confusion(csvm_output *output, const struct report *report)
{
    markup(output, "<figure><h2>Confusion matrix</h2>\n");
    draw_confusion(output, report);
    markup(output, "<p>Per cent of each true class%s.",
           report->ring ? ", in ring order, so the edges join" : "");
    if (report->classes_per_bin > 1)
        markup(output, " A cell holds %d neighbouring classes.", report->classes_per_bin);
    if (!report->ring && report->bins < report->classes)
        markup(output, " Only the first %d classes are counted.", report->bins);
    markup(output, "</p></figure>\n");
}

void report_write(const struct report *report, const csvm_scores *scores, const char *test_name,
                  const char *model_name, csvm_output *output)
{
    csvm_output_text(output, HEAD);
    markup(output, "<title>");
    write_title(output, report, test_name);
    markup(output, "</title></head>\n<body><h1>");
    write_title(output, report, test_name);
    markup(output, "</h1>\n<p>%s, with %d classes and %zu support vectors, from ",
           METHODS[csvm_model_type(report->model)], report->classes,
           csvm_model_support_vectors(report->model));
    markup_text(output, model_name, LONGEST_TITLE);
    markup(output, "</p>\n");
    write_scores(output, report, scores);
    markup(output, "<main>\n");
    if (report->dot_count > 0)
        write_plane(output, report);
    if (report->ring)
        write_rose(output, report);
    if (report->scored > 0)
        write_confusion(output, report);
    markup(output, "</main></body></html>\n");
}
