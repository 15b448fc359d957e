#include "output/figure/readout.h"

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

const json_t *readout_worst(const json_t *variant) {
    const json_t *worst = json_object_get(variant, readout_level(variant)), *object;
    size_t index;
    json_array_foreach(json_object_get(variant, "objects"), index, object) {
        const json_t *own = json_object_get(object, json_get_text(object, "judged_at"));
        if (json_get_number(own, "max") > json_get_number(worst, "max"))
            worst = own;
    }
    return json_object_get(worst, "worst") ? worst : NULL;
}

/* A lower bound on the count of samples asks for no fault. */
bool readout_expects_fault(const json_t *variant) {
    const json_t *checks = json_object_get(variant, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const char *expect = json_get_text(json_array_get(checks, i), "expect");
        if (strstr(expect, "==") ? !strstr(expect, "none") : strchr(expect, '>') && !strstr(expect, "count"))
            return true;
    }
    return false;
}

const char *readout_pass_qualifier(const json_t *variant) {
    const json_t *checks = json_object_get(variant, "checks");
    if (strcmp(json_get_text(variant, "status"), "pass") != 0 || !checks)
        return "";
    if (!json_array_size(checks))
        return "not judged";
    if (readout_expects_fault(variant) && (json_array_size(json_object_get(variant, "causes")) ||
                                           json_get_number(json_object_get(variant, "shadow"), "differs") > 0))
        return "expected";
    if (!json_array_size(json_object_get(variant, "causes")))
        return "";
    return readout_only_approximates(variant) ? "accepted" : "allowed";
}

bool readout_only_approximates(const json_t *variant) {
    const json_t *causes = json_object_get(variant, "causes");
    for (size_t i = 0; i < json_array_size(causes); i++)
        if (!json_is_true(json_object_get(json_array_get(causes, i), "approximation")))
            return false;
    return json_array_size(causes) > 0;
}

bool readout_is_alternative(const json_t *causes, size_t index) {
    const json_t *cause = json_array_get(causes, index);
    for (size_t i = 0; i < index; i++) {
        const json_t *earlier = json_array_get(causes, i);
        if (json_get_number(earlier, "either") == json_get_number(cause, "either") &&
            !strcmp(json_get_text(earlier, "object"), json_get_text(cause, "object")))
            return true;
    }
    return false;
}

const char *readout_title(const json_t *variant) {
    const char *title = json_get_text(variant, "title");
    return *title ? title : json_get_text(variant, "name");
}
