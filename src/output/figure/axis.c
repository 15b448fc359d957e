#include "output/figure/axis.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MOST_STEPS = 9 };

double axis_round_step(double least) {
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

axis axis_fit(double low, double high, bool log, double from, double to) {
    if (log)
        low = log10(low);
    if (log)
        high = log10(high);
    if (high - low <= 1e-12 * fmax(fabs(high), 1e-280)) {
        double room = log || low == 0 ? 0.5 : fabs(low) / 10;
        low -= room;
        high += room;
    }
    double step = axis_round_step(high / MOST_STEPS - low / MOST_STEPS);
    if (log)
        step = fmax(step, 1);
    double first = floor(low / step + 1e-9), last = fmax(ceil(high / step - 1e-9), first + 1);
    axis fitted = {.from = from, .to = to, .log = log, .first_tick = first * step, .tick_step = step};
    fitted.tick_count = (int)(last - first) + 1;
    fitted.low = axis_tick(&fitted, 0);
    fitted.high = axis_tick(&fitted, fitted.tick_count - 1);
    return fitted;
}

double axis_place(const axis *along, double value) {
    double share = along->log ? (log(value) - log(along->low)) / (log(along->high) - log(along->low))
                              : (value - along->low) / (along->high - along->low);
    return along->from + share * (along->to - along->from);
}

double axis_tick(const axis *along, int index) {
    double tick = (round(along->first_tick / along->tick_step) + index) * along->tick_step;
    return along->log ? pow(10, tick) : tick;
}

readout_number axis_label(double value, int digits) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    readout_number label;
    char scientific[sizeof label.chars];
    (void)snprintf(scientific, sizeof scientific, "%.*e", digits - 1, value);
    double rounded = strtod(scientific, NULL);
    char *exponent = strchr(scientific, 'e');
    text out = {0};
    text_add(&out, rounded < 0 ? "−" : "");
    if (!exponent || rounded == 0 || (fabs(rounded) >= 1e-3 && fabs(rounded) < 1e6)) {
        text_format(&out, "%.12g", fabs(rounded));
    } else {
        *exponent++ = '\0';
        double mantissa = fabs(strtod(scientific, NULL));
        if (mantissa != 1)
            text_format(&out, "%.*g×", digits, mantissa);
        text_add(&out, *exponent == '-' ? "10⁻" : "10");
        for (exponent += strspn(exponent, "+-0"); *exponent; exponent++)
            text_add(&out, raised[*exponent - '0']);
    }
    (void)snprintf(label.chars, sizeof label.chars, "%s", text_string(&out));
    free(out.chars);
    return label;
}
