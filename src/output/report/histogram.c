#include "output/report/histogram.h"

#include "base/measure/stats.h"
#include "output/report/report.h"

enum { BAR_WIDTH = 10, WIDTH = STATS_BINS * BAR_WIDTH, BASE = 64, TALLEST = 60, BINS_PER_DECADE = 4 };

/* Bin 0 ends here. */
static const double least_degrees = 0.0001;

static double x_of(double degrees) { return BAR_WIDTH * (1 + BINS_PER_DECADE * log10(degrees / least_degrees)); }
static double end_of(size_t bin) { return fmin(least_degrees * pow(10, (double)bin / BINS_PER_DECADE), 180); }

/* The bars on one side of the tolerance, as one path: a page of 500 results has thousands of these charts. */
static void add_bars(text *out, const json_t *figures, double tolerance, bool over) {
    double most = 0;
    EACH (bin, figures, "histogram")
        most = fmax(most, json_number_value(bin));
    text_format(out, "<path class=\"%s\" d=\"", over ? "over" : "within");
    EACH (bin, figures, "histogram") {
        double count = json_number_value(bin), start = bin_index ? end_of(bin_index - 1) : 0;
        /* A few bad samples among many good ones are what matters most, so no bar is too short to see. */
        if (count > 0 && bin_index < STATS_BINS && (start >= tolerance * 0.999) == over)
            text_format(out, "M%zu %dv-%.0f", bin_index * BAR_WIDTH + BAR_WIDTH / 2, BASE,
                        fmax(TALLEST * count / most, 2));
    }
    text_add(out, "\"/>");
}

void histogram_as_svg(text *out, const json_t *figures, double tolerance) {
    text_format(out, "<svg viewBox=\"-16 0 %d 80\" role=\"img\" aria-label=\"Histogram of errors\">", WIDTH + 24);
    add_bars(out, figures, tolerance, false);
    add_bars(out, figures, tolerance, true);
    text_format(out, "<path d=\"M0 %d.5h%d\"/>", BASE, WIDTH);
    for (size_t bin = 0; bin < STATS_BINS; bin += 2 * BINS_PER_DECADE)
        text_format(out, "<text x=\"%.0f\" y=\"77\">%g°</text>", x_of(end_of(bin)), end_of(bin));
    if (tolerance >= least_degrees && tolerance <= 180)
        text_format(out, "<path class=\"tolerance\" d=\"M%.1f 0v%d\"><title>tolerance %g°</title></path>",
                    x_of(tolerance) - 0.5, BASE, tolerance);
    text_add(out, "</svg>");
}
