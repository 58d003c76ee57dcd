/* The columns that matter most to a model, as bars. */
#include <math.h>
#include <string.h>

#include "report/tally.h"

/* In pixels. */
enum { WIDTH = 520, LEFT = 170, LONGEST_BAR = 290, ROW = 32, FONT = 14 };
enum { MOST_BARS = 12, LONGEST_COLUMN_NAME = 20 };

/* The most important column that is less so than `previous`, which may be SIZE_MAX for none. Of
 * equal ones, the first comes first. SIZE_MAX past the last. */
static size_t next_column(const csvm_model *model, size_t previous)
{
    double ceiling = previous == SIZE_MAX ? INFINITY : csvm_model_importance(model, previous);
    size_t best = SIZE_MAX;
    for (size_t c = 0; !isnan(csvm_model_importance(model, c)); c++) {
        double share = csvm_model_importance(model, c);
        if ((share < ceiling || (share == ceiling && c > previous)) &&
            (best == SIZE_MAX || share > csvm_model_importance(model, best)))
            best = c;
    }
    return best;
}

/* A forecast's lags count with their columns, so only its time comes after those that are given. */
static void draw_column_name(csvm_output *output, const csvm_model *model, size_t column)
{
    const char *name = csvm_model_column(model, column + 1);
    if (csvm_model_ahead(model, 0) && column > 0 && name &&
        strcmp(name, csvm_model_column(model, 0)) == 0)
        name = csvm_model_key_column(model, 0);
    if (name)
        markup_text(output, name, LONGEST_COLUMN_NAME);
    else
        markup(output, "feature %zu", column + 1);
}

void draw_importance(csvm_output *output, const struct report *report)
{
    const csvm_model *model = report->file->model;
    size_t column = next_column(model, SIZE_MAX);
    double greatest = fmax(csvm_model_importance(model, column), 1e-300);
    markup(output, "<svg id='importance' viewBox='0 0 %d %d' font-size='%d'>\n", WIDTH,
           ROW * (MOST_BARS + 1), FONT);
    for (int bar = 1; bar <= MOST_BARS && column != SIZE_MAX;
         bar++, column = next_column(model, column)) {
        double share = csvm_model_importance(model, column);
        double length = LONGEST_BAR * fmax(share, 0) / greatest;
        markup(output, "<text x='%d' y='%d' text-anchor='end'>", LEFT - 8, ROW * bar);
        draw_column_name(output, model, column);
        markup(output,
               "</text><rect class='petal' x='%d' y='%d' width='%.1f' height='%d'/><text x='%.1f' "
               "y='%d' text-anchor='start'>%.1f%%</text>\n",
               LEFT, ROW * bar - ROW / 3, length, 2 * ROW / 3, LEFT + length + 6, ROW * bar,
               100 * share);
    }
    markup(output, "</svg>\n");
}
