#include "report/histogram.h"

#include "measure/stats.h"
#include "report/report.h"

enum { BAR_WIDTH = 10, WIDTH = STATS_BINS * BAR_WIDTH, BASE = 64, TALLEST = 60, BINS_PER_DECADE = 4 };

/* Bin 0 ends here. */
static const double least_degrees = 0.0001;

static double x_of(double degrees) { return BAR_WIDTH * (1 + BINS_PER_DECADE * log10(degrees / least_degrees)); }
static double end_of(size_t bin) { return fmin(least_degrees * pow(10, (double)bin / BINS_PER_DECADE), 180); }

void histogram_as_svg(text *out, const json_t *figures, double tolerance) {
    double most = 0;
    EACH (bin, figures, "histogram")
        most = fmax(most, json_number_value(bin));
    text_format(out, "<svg viewBox=\"-16 0 %d 80\" role=\"img\" aria-label=\"Histogram of errors\">", WIDTH + 24);
    EACH (bin, figures, "histogram") {
        double count = json_number_value(bin), start = bin_index ? end_of(bin_index - 1) : 0;
        if (!(count > 0) || bin_index >= STATS_BINS)
            continue;
        /* A few bad samples among many good ones are what matters most, so no bar is too short to see. */
        double height = fmax(TALLEST * count / most, 2);
        text_format(out,
                    "<rect%s x=\"%zu\" y=\"%.1f\" width=\"%d\" height=\"%.1f\"><title>%.0f from %.2g° to %.3g°</title>"
                    "</rect>",
                    start >= tolerance * 0.999 ? " class=\"over\"" : "", bin_index * BAR_WIDTH, BASE - height,
                    BAR_WIDTH - 1, height, count, start, end_of(bin_index));
    }
    text_format(out, "<path d=\"M0 %d.5h%d\"/>", BASE, WIDTH);
    for (size_t bin = 0; bin < STATS_BINS; bin += 2 * BINS_PER_DECADE)
        text_format(out, "<text x=\"%.0f\" y=\"77\">%g°</text>", x_of(end_of(bin)), end_of(bin));
    if (tolerance >= least_degrees && tolerance <= 180)
        text_format(out, "<path class=\"tolerance\" d=\"M%.1f 0v%d\"><title>tolerance %g°</title></path>",
                    x_of(tolerance) - 0.5, BASE, tolerance);
    text_add(out, "</svg>");
}
