#include "model/ply_check.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "model/model_reader.h"

typedef struct {
    size_t count_size, value_size; /* in bytes; the first is 0 unless it is a list */
} ply_property;

typedef struct {
    const char *next, *end;
    bool binary, big_endian;
    size_t count; /* of the element being declared */
    LIST(ply_property) properties;
} ply_walk;

static size_t size_of_type(const char *name) {
    if (strstr(name, "char") || strstr(name, "int8"))
        return 1;
    if (strstr(name, "short") || strstr(name, "16"))
        return 2;
    return strstr(name, "double") || strstr(name, "64") ? 8 : 4;
}

/* Steps over one value, giving it as a whole number. */
static bool take(ply_walk *walk, size_t size, size_t *value) {
    while (!walk->binary && walk->next < walk->end && isspace((unsigned char)*walk->next))
        walk->next++;
    if ((size_t)(walk->end - walk->next) < (walk->binary ? size : 1))
        return false;
    *value = 0;
    for (size_t i = 0; walk->binary && i < size; i++)
        *value = *value << 8 | (unsigned char)walk->next[walk->big_endian ? i : size - 1 - i];
    walk->next += walk->binary ? size : 0;
    for (; !walk->binary && walk->next < walk->end && !isspace((unsigned char)*walk->next); walk->next++)
        *value = 10 * *value + (size_t)(*walk->next - '0');
    return true;
}

/* A text row that ends in a line break is whole: some exporters declare properties that they never write. */
static bool take_line(ply_walk *walk) {
    walk->next += strspn(walk->next, " \t\r\n");
    const char *line_end = strpbrk(walk->next, "\r\n");
    walk->next = line_end ? line_end : walk->next;
    return line_end != NULL;
}

/* Steps over the data of the element that the header has just finished declaring. */
static bool take_element(ply_walk *walk) {
    for (size_t i = 0; walk->properties.count && i < walk->count; i++) {
        if (!walk->binary && take_line(walk))
            continue;
        for (size_t p = 0; p < walk->properties.count; p++) {
            ply_property property = walk->properties.items[p];
            size_t length = 1, unused;
            if (property.count_size && !take(walk, property.count_size, &length))
                return false;
            while (length--)
                if (!take(walk, property.value_size, &unused))
                    return false;
        }
    }
    walk->properties.count = 0;
    return true;
}

static bool follow_header(ply_walk *walk, char *header) {
    char *rest;
    for (char *line = strtok_r(header, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        char first[32], second[32];
        if (sscanf(line, " format %31s", first) == 1) {
            walk->binary = string_starts_with(first, "binary");
            walk->big_endian = strstr(first, "big") != NULL;
        } else if (sscanf(line, " element %*s %31s", first) == 1) {
            if (!take_element(walk))
                return false;
            walk->count = strtoull(first, NULL, 10);
        } else if (sscanf(line, " property list %31s %31s", first, second) == 2) {
            LIST_ADD(walk->properties, (ply_property){size_of_type(first), size_of_type(second)});
        } else if (sscanf(line, " property %31s", first) == 1) {
            LIST_ADD(walk->properties, (ply_property){0, size_of_type(first)});
        }
    }
    return take_element(walk);
}

bool ply_check_length(const char *path, location at, error *err) {
    size_t size;
    char *bytes = file_read(path, MODEL_MOST_BYTES, at, &size, err);
    if (!bytes)
        return false;
    char *header_end = strstr(bytes, "end_header");
    bool whole = header_end != NULL;
    if (whole) {
        ply_walk walk = {header_end + strlen("end_header"), .end = bytes + size};
        walk.next += *walk.next == '\r';
        walk.next += *walk.next == '\n';
        *header_end = '\0';
        whole = follow_header(&walk, bytes);
        free(walk.properties.items);
    }
    free(bytes);
    return whole || error_at(err, at, "the model '%s' is damaged or truncated (%s); export it again", path,
                             header_end ? "it holds less than its header promises" : "its header has no end");
}
