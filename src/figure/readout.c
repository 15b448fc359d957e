#include "figure/readout.h"

#include <stdio.h>
#include <string.h>

readout_number readout_degrees(double degrees) {
    readout_number number = {"–"};
    if (!isfinite(degrees))
        return number;
    if (degrees < 0.0001)
        return degrees == 0 ? (readout_number){"0°"} : (readout_number){"<0.0001°"};
    int decimals = degrees >= 99.95 ? 0 : degrees >= 9.995 ? 1 : degrees >= 0.9995 ? 2 : degrees >= 0.09995 ? 3 : 4;
    (void)snprintf(number.chars, sizeof number.chars, "%.*f°", decimals, degrees);
    return number;
}

const char *readout_level(const json_t *variant) {
    size_t index;
    const json_t *object;
    json_array_foreach(json_object_get(variant, "objects"), index, object) {
        if (strcmp(json_get_text(object, "judged_at"), "pixel") == 0)
            return "pixel";
    }
    return json_object_get(variant, "vertex") ? "vertex" : "pixel";
}

const char *readout_title(const json_t *variant) {
    const char *title = json_get_text(variant, "title");
    return *title ? title : json_get_text(variant, "name");
}
