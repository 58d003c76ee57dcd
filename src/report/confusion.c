/* The confusion matrix, shaded by the share of each true class. */
#include <math.h>

#include "report/tally.h"

/* In pixels. */
enum { SIZE = 520, MARGIN = 84, SIDE = 424, FONT = 14, MOST_NAMES = 24, MOST_NUMBERED = 16 };

static size_t row_total(const struct report *report, int row)
{
    size_t total = 0;
    for (int column = 0; column < report->bins; column++)
        total += report->confusion[row][column];
    return total;
}

static double share_of(const struct report *report, int row, int column)
{
    size_t count = report->confusion[row][column];
    return count > 0 ? (double)count / (double)row_total(report, row) : 0;
}

static void draw_cell(csvm_output *output, const struct report *report, int row, int column,
                      double greatest)
{
    double side = (double)SIDE / report->bins;
    double x = MARGIN + column * side;
    double y = 12 + row * side;
    double share = share_of(report, row, column);
    size_t count = report->confusion[row][column];
    if (count == 0)
        return;
    markup(output, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='#%06x'><title>", x, y,
           side, side, shade_colour(1 - share / greatest));
    draw_class_name(output, report, row * report->classes_per_bin);
    markup(output, " predicted as ");
    draw_class_name(output, report, column * report->classes_per_bin);
    markup(output, ": %zu</title></rect>\n", count);
    if (report->bins <= MOST_NUMBERED && share >= 0.005)
        markup(output, "<text x='%.1f' y='%.1f' font-size='%.0f' fill='%s'>%.0f</text>\n",
               x + side / 2, y + side / 2, fmin(side / 2.3, 20),
               ink_for_shade(1 - share / greatest), 100 * share);
}

static void draw_names(csvm_output *output, const struct report *report)
{
    double side = (double)SIDE / report->bins;
    for (int bin = 0; bin < report->bins; bin += (report->bins + MOST_NAMES - 1) / MOST_NAMES) {
        markup(output, "<text x='%d' y='%.1f' text-anchor='end'>", MARGIN - 6,
               12 + (bin + 0.5) * side);
        draw_class_name(output, report, bin * report->classes_per_bin);
        markup(output, "</text><text transform='translate(%.1f %d)%s>", MARGIN + (bin + 0.5) * side,
               SIDE + (report->bins > 8 ? 22 : 28),
               report->bins > 8 ? " rotate(-55)' text-anchor='end'" : "'");
        draw_class_name(output, report, bin * report->classes_per_bin);
        markup(output, "</text>\n");
    }
    markup(output,
           "<text class='axis' x='%d' y='%d'>predicted</text>"
           "<text class='axis' transform='translate(12 %d) rotate(-90)'>true</text>\n",
           MARGIN + SIDE / 2, SIZE - 16, 12 + SIDE / 2);
}

void draw_confusion(csvm_output *output, const struct report *report)
{
    double greatest = 0;
    for (int row = 0; row < report->bins; row++)
        for (int column = 0; column < report->bins; column++)
            greatest = fmax(greatest, share_of(report, row, column));
    markup(output, "<svg id='confusion' viewBox='0 0 %d %d' font-size='%d'>\n", SIZE, SIZE, FONT);
    for (int row = 0; row < report->bins; row++)
        for (int column = 0; column < report->bins; column++)
            draw_cell(output, report, row, column, greatest);
    markup(output, "<path class='rule' d='M%d 12h%dv%dh-%dz'/>\n", MARGIN, SIDE, SIDE, SIDE);
    draw_names(output, report);
    markup(output, "</svg>\n");
}
