#include "geometry/model/ply_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static ply_type type_called(const char *name) {
    static const struct {
        const char *names[2];
        ply_type type;
    } types[] = {{{"char", "int8"}, {1, true, false}},    {{"uchar", "uint8"}, {1, false, false}},
                 {{"short", "int16"}, {2, true, false}},  {{"ushort", "uint16"}, {2, false, false}},
                 {{"int", "int32"}, {4, true, false}},    {{"uint", "uint32"}, {4, false, false}},
                 {{"long", "int64"}, {8, true, false}},   {{"ulong", "uint64"}, {8, false, false}},
                 {{"float", "float32"}, {4, true, true}}, {{"double", "float64"}, {8, true, true}}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (!strcasecmp(name, types[i].names[0]) || !strcasecmp(name, types[i].names[1]))
            return types[i].type;
    return (ply_type){0};
}

static const char *take_word(char **rest) {
    const char *word = strtok_r(NULL, " \t", rest);
    return word ? word : "";
}

static const char *declare_property(ply_file *file, char **rest) {
    const char *first = take_word(rest);
    bool is_list = !strcasecmp(first, "list");
    ply_property property = {.count_type = is_list ? type_called(take_word(rest)) : (ply_type){0}};
    property.type = type_called(is_list ? take_word(rest) : first);
    property.name = take_word(rest);
    if (!file->elements.count || !property.type.size || (is_list && !property.count_type.size))
        return "a property in its header has no element, or an unknown type";
    LIST_ADD(file->properties, property);
    file->elements.items[file->elements.count - 1].property_count++;
    return NULL;
}

static const char *declare(ply_file *file, char *line) {
    char *rest;
    const char *keyword = strtok_r(line, " \t", &rest);
    if (!keyword)
        return NULL;
    if (!strcasecmp(keyword, "format")) {
        const char *format = take_word(&rest);
        file->binary = string_starts_with(format, "binary");
        file->big_endian = strstr(format, "big") != NULL;
    } else if (!strcasecmp(keyword, "element")) {
        const char *name = take_word(&rest), *count = take_word(&rest);
        LIST_ADD(file->elements, (ply_element){name, count, strtoull(count, NULL, 10), file->properties.count, 0});
    } else if (!strcasecmp(keyword, "comment") && !strcasecmp(take_word(&rest), "TextureFile") && rest && *rest) {
        if (!file->texture_file)
            file->texture_file = rest;
    }
    return strcasecmp(keyword, "property") ? NULL : declare_property(file, &rest);
}

const char *ply_open(ply_file *file, char *bytes, size_t size) {
    *file = (ply_file){.end = bytes + size};
    char *header_end = bytes, *rest;
    while ((header_end = strstr(header_end + (size > 0), "end_header")) && !strchr("\r\n", header_end[-1])) {
    }
    if (!header_end)
        return "its header has no end";
    /* Binary data may start with a line feed, so the header's last line ends only as the one before it did. */

    file->next = header_end + strlen("end_header");
    file->next += strspn(file->next, " \t");
    file->next += file->next[0] == '\r' && file->next[1] == '\n' && header_end[-1] == '\n' ? 2 : file->next < file->end;
    *header_end = '\0';
    const char *fault = NULL;
    for (char *line = strtok_r(bytes, "\r\n", &rest); line && !fault; line = strtok_r(NULL, "\r\n", &rest))
        fault = declare(file, line);
    file->starts = NEW(size_t, file->properties.count + 1);
    return fault;
}

void ply_close(ply_file *file) {
    free(file->elements.items);
    free(file->properties.items);
    free(file->values.items);
    free(file->starts);
}

static bool take_binary(ply_file *file, ply_type type, double *value) {
    if ((size_t)(file->end - file->next) < type.size)
        return false;
    bool negative = type.is_signed && !type.is_float && file->next[file->big_endian ? 0 : type.size - 1] & 0x80;
    union {
        uint64_t bits;
        int64_t whole;
        double real;
    } wide = {negative ? UINT64_MAX : 0};
    for (size_t i = 0; i < type.size; i++)
        wide.bits = wide.bits << 8 | (uint8_t)file->next[file->big_endian ? i : type.size - 1 - i];
    file->next += type.size;
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)wide.bits};
    *value = !type.is_float ? (double)wide.whole : type.size == 8 ? wide.real : narrow.real;
    return true;
}

static bool is_at_line_end(ply_file *file) {
    file->next += strspn(file->next, " \t");
    return *file->next == '\r' || *file->next == '\n';
}

static bool take_value(ply_file *file, ply_type type, double *value) {
    if (file->binary)
        return take_binary(file, type, value);
    char *end;
    *value = strtod(file->next, &end);
    bool taken = end > file->next && strchr(" \t\r\n", *end);
    file->next = end;
    return taken;
}

/* A line of text may end early: some exporters declare properties that they never write. */
bool ply_read_row(ply_file *file, const ply_element *element) {
    file->values.count = 0;
    file->next += file->binary ? 0 : strspn(file->next, " \t\r\n");
    for (size_t p = 0; p < element->property_count; p++) {
        const ply_property *property = &file->properties.items[element->first_property + p];
        double count = file->binary || !is_at_line_end(file), value;
        if (count > 0 && property->count_type.size && !take_value(file, property->count_type, &count))
            return false;
        if (!(count >= 0 && count <= (double)(file->end - file->next) + 1))
            return false;
        for (size_t i = 0; i < (size_t)count; i++) {
            if (!take_value(file, property->type, &value))
                return false;
            LIST_ADD(file->values, value);
        }
        file->starts[p + 1] = file->values.count;
    }
    file->next += file->binary ? 0 : strcspn(file->next, "\r\n");
    return true;
}

static void put_value(const ply_file *file, ply_type type, double value, text *out) {
    if (!file->binary) {
        text_format(out, "%.15g ", value);
        return;
    }
    const union {
        float real;
        uint32_t bits;
    } narrow = {(float)value};
    const union {
        double real;
        uint64_t bits;
    } wide = {value};
    const uint64_t bits = !type.is_float ? (uint64_t)(int64_t)value : type.size == 8 ? wide.bits : narrow.bits;
    for (size_t i = 0; i < type.size; i++)
        text_add_bytes(out, &(char){(char)(bits >> 8 * (file->big_endian ? type.size - 1 - i : i))}, 1);
}

void ply_write_row(const ply_file *file, const ply_element *element, text *out) {
    for (size_t p = 0; p < element->property_count; p++) {
        const ply_property *property = &file->properties.items[element->first_property + p];
        if (property->count_type.size)
            put_value(file, property->count_type, (double)(file->starts[p + 1] - file->starts[p]), out);
        for (size_t i = file->starts[p]; i < file->starts[p + 1]; i++)
            put_value(file, property->type, file->values.items[i], out);
    }
    if (!file->binary)
        out->chars[--out->length] = '\0';
}

int ply_find_property(const ply_file *file, const ply_element *element, const char *names) {
    for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' ')) {
        for (size_t p = 0; p < element->property_count; p++) {
            const char *name = file->properties.items[element->first_property + p].name;
            if (strlen(name) == length && !strncasecmp(name, names, length))
                return (int)p;
        }
    }
    return -1;
}
