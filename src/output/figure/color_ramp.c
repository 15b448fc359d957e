#include "output/figure/color_ramp.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/color.h"
#include "base/memory.h"

/* Stops in Oklab (Ottosson 2020), as lightness, chroma and hue. Lightness rises evenly with the logarithm of the angle,
 * so the order survives greyscale printing and colour blindness. Neither end is black or white: those are backgrounds.
 */
static const struct {
    double degrees, chroma, hue;
} stops[] = {{RAMP_LEAST_DEGREES, 0.05, 240}, {0.01, 0.13, 268}, {0.1, 0.17, 308}, {1, 0.19, 365}, {10, 0.15, 418},
             {RAMP_MOST_DEGREES, 0.14, 464}};
#define DARKEST 0.28
#define LIGHTEST 0.95

/* A positive float's bits rise with its logarithm, so their top ones index the table: 64 entries an octave. */
enum { DROPPED_BITS = 17, ENTRIES = 19 * 64 };
static uint8_t table[ENTRIES][4];
static pthread_once_t table_once = PTHREAD_ONCE_INIT;

static uint32_t key_of(float degrees) {
    uint32_t bits;
    memcpy(&bits, &degrees, sizeof bits);
    return bits >> DROPPED_BITS;
}

static uint8_t encode_srgb(double linear) {
    double clamped = fmin(fmax(linear, 0), 1);
    return (uint8_t)lround(255 * linear_to_srgb(clamped));
}

static double cube(double value) { return value * value * value; }

static double ramp_position(double degrees) {
    return fmin(fmax(log(degrees / RAMP_LEAST_DEGREES) / log(RAMP_MOST_DEGREES / RAMP_LEAST_DEGREES), 0), 1);
}

double ramp_degrees(double position) {
    return RAMP_LEAST_DEGREES * pow(RAMP_MOST_DEGREES / RAMP_LEAST_DEGREES, position);
}

static void compute_color(double degrees, uint8_t rgba[4]) {
    size_t upper = 1;
    while (upper + 1 < COUNT_OF(stops) && degrees > stops[upper].degrees)
        upper++;
    double along = log(degrees / stops[upper - 1].degrees) / log(stops[upper].degrees / stops[upper - 1].degrees);
    double chroma = stops[upper - 1].chroma + along * (stops[upper].chroma - stops[upper - 1].chroma);
    double hue = (stops[upper - 1].hue + along * (stops[upper].hue - stops[upper - 1].hue)) * M_PI / 180;
    double lightness = DARKEST + (LIGHTEST - DARKEST) * ramp_position(degrees);
    double a = chroma * cos(hue), b = chroma * sin(hue);
    double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
    double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
    double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
    rgba[0] = encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s);
    rgba[1] = encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s);
    rgba[2] = encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
    rgba[3] = 255;
}

static void fill_table(void) {
    for (uint32_t entry = 0; entry < ENTRIES; entry++) {
        uint32_t bits = (key_of((float)RAMP_LEAST_DEGREES) + entry) << DROPPED_BITS;
        float degrees;
        memcpy(&degrees, &bits, sizeof degrees);
        compute_color(degrees, table[entry]);
    }
}

void ramp_color(float degrees, uint8_t rgba[4]) {
    static const uint8_t excluded[4] = {150, 150, 150, 255};
    const float least = (float)RAMP_LEAST_DEGREES, most = (float)RAMP_MOST_DEGREES;
    pthread_once(&table_once, fill_table);
    float clamped = degrees > most ? most : degrees > least ? degrees : least;
    memcpy(rgba, isnan(degrees) ? excluded : table[key_of(clamped) - key_of(least)], 4);
}
