#include "cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "assets/audit/audit.h"
#include "base/suggest.h"
#include "geometry/image/picture_kinds.h"

enum { MOST_JOBS = 256, MOST_SHARDS = 10000, MOST_SECONDS = 1000000, HELP_COLUMN = 28 };

typedef struct option option;
struct option {
    const char *name, *short_name; /* with their dashes; `short_name` may be NULL */
    const char *value;             /* how help shows it; NULL for a switch */
    unsigned group;                /* 0: every command takes it */
    bool (*read)(const option *row, const char *value, options *opts, error *err);
    size_t field; /* for the readers that serve several options */
    const char *help;
};

static void *field_of(const option *row, options *opts) { return (char *)opts + row->field; }

static bool read_switch(const option *row, const char *value, options *opts, error *err) {
    *(bool *)field_of(row, opts) = true;
    return !value || error_set(err, ERR_INPUT, "%s takes no value; leave out '=%s'", row->name, value);
}

static bool read_string(const option *row, const char *value, options *opts, error *err) {
    *(const char **)field_of(row, opts) = value;
    return *value || error_set(err, ERR_INPUT, "%s is empty; write %s %s", row->name, row->name, row->value);
}

/* For options of which a second would seem to add to the first. */
static bool read_once(const option *row, const char *value, options *opts, error *err) {
    if (*(const char **)field_of(row, opts))
        return error_set(err, ERR_INPUT, "%s is given twice, and only one can count; leave one out", row->name);
    return read_string(row, value, opts, err);
}

static bool read_repeated(const option *row, const char *value, options *opts, error *err) {
    string_list *list = field_of(row, opts);
    LIST_ADD(*list, value);
    return *value || error_set(err, ERR_INPUT, "%s is empty; write %s %s", row->name, row->name, row->value);
}

static bool read_number(const char *name, const char *value, double most, double *number, error *err) {
    char *end;
    *number = strtod(value, &end);
    if (end != value && !*end && *number >= 0 && *number <= most)
        return true;
    return error_set(err, ERR_INPUT, "%s needs a number from 0 to %.0f%s, not '%s'", name, most,
                     *end == ',' ? " with a decimal point" : "", value);
}

/* The index of `word` among `known`, or -1. */
static int choose(const option *row, const char *word, const char *const *known, size_t count, error *err) {
    for (size_t i = 0; i < count; i++)
        if (!strcasecmp(word, known[i]))
            return (int)i;
    error_write(err, ERR_INPUT, "%s has no choice '%s'; %s", row->name, word, suggest(word, known, count).text);
    return -1;
}

static bool read_images(const option *row, const char *value, options *opts, error *err) {
    const char *known[VIEW_COUNT + 2] = {[VIEW_COUNT] = "figure", [VIEW_COUNT + 1] = "none"};
    memcpy(known, view_names, sizeof view_names);
    char *copy = memory_copy_string(value), *rest = copy;
    int index = 0;
    opts->pictures = 0;
    for (char *word; index >= 0 && (word = strsep(&rest, ","));) {
        index = choose(row, word + strspn(word, " "), known, COUNT_OF(known), err);
        if (index >= 0 && index <= VIEW_COUNT)
            opts->pictures |= 1u << index;
    }
    free(copy);
    return index >= 0;
}

static bool read_backend(const option *row, const char *value, options *opts, error *err) {
    int index = choose(row, value, gl_backend_names, BACKEND_COUNT, err);
    opts->backend = index < 0 ? BACKEND_AUTO : (gl_backend)index;
    return index >= 0;
}

static bool read_api(const option *row, const char *value, options *opts, error *err) {
    static const char *const known[] = {"auto", "webgl"};
    const int index = choose(row, value, known, COUNT_OF(known), err);
    opts->hides_webgpu = index == 1;
    return index >= 0;
}

static bool read_device(const option *row, const char *value, options *opts, error *err) {
    static const char *const known[] = {"software", "gpu"};
    bool is_number = *value && !value[strspn(value, "0123456789")];
    int index = is_number ? 0 : choose(row, value, known, COUNT_OF(known), err);
    opts->device = is_number || index < 0 ? value : known[index];
    return index >= 0;
}

static bool read_green(const option *row, const char *value, options *opts, error *err) {
    static const char *const known[] = {"up", "down"};
    int index = choose(row, value, known, COUNT_OF(known), err);
    opts->green = index < 0 ? NULL : known[index];
    return index >= 0;
}

static bool read_ignore(const option *row, const char *value, options *opts, error *err) {
    return audit_check_id(value, err) && read_repeated(row, value, opts, err);
}

static bool read_tolerance(const option *row, const char *value, options *opts, error *err) {
    opts->overrides.tolerance = value;
    return read_number(row->name, value, 180, &opts->tolerance, err);
}

static bool read_timeout(const option *row, const char *value, options *opts, error *err) {
    opts->timeout_given = true;
    return read_number(row->name, value, MOST_SECONDS, &opts->timeout, err);
}

static bool read_fps(const option *row, const char *value, options *opts, error *err) {
    char *end;
    opts->fps = strtod(value, &end);
    return (!*end && opts->fps >= 0.1 && opts->fps <= 60) ||
           error_set(err, ERR_INPUT, "%s needs a number from 0.1 to 60, not '%s'", row->name, value);
}

static bool read_jobs(const option *row, const char *value, options *opts, error *err) {
    char *end;
    long jobs = strtol(value, &end, 10);
    if (*end || jobs < 1 || jobs > MOST_JOBS)
        return error_set(err, ERR_INPUT, "%s needs a whole number from 1 to %d, not '%s'", row->name, MOST_JOBS, value);
    opts->jobs = (int)jobs;
    return true;
}

static bool read_shard(const option *row, const char *value, options *opts, error *err) {
    char *end;
    long index = strtol(value, &end, 10), count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > MOST_SHARDS)
        return error_set(err, ERR_INPUT, "%s needs K/N, such as 1/4, with K from 1 to N and N up to %d; not '%s'",
                         row->name, MOST_SHARDS, value);
    opts->shard_index = (int)index;
    opts->shard_count = (int)count;
    return true;
}

static bool read_reference_tolerance(const option *row, const char *value, options *opts, error *err) {
    const char *equals = strchr(value, '=');
    if (!equals)
        return error_set(err, ERR_INPUT, "%s needs NAME=NUMBER, such as degrees=0.05, not '%s'", row->name, value);
    char *name = string_format("%.*s", (int)(equals - value), value);
    int index = choose(row, name, stored_tolerance_names, STORED_TOLERANCE_COUNT, err);
    bool ok = index >= 0 && read_number(name, equals + 1, stored_greatest_tolerances.of[index],
                                        &opts->reference_tolerances.of[index], err);
    free(name);
    return ok;
}

#define SWITCH(member) read_switch, offsetof(options, member)
#define STRING(member) read_string, offsetof(options, member)
#define ONCE(member) read_once, offsetof(options, member)
#define REPEATED(member) read_repeated, offsetof(options, member)

static const option table[] = {
    {"--vary", NULL, "KEY=VALUES", OPTIONS_SWEEP, ONCE(vary), "a scene key or uniform, and V1,V2,... or FROM..TO:N"},
    {"--log", NULL, NULL, OPTIONS_SWEEP, SWITCH(log), "space the values of FROM..TO:N by equal ratios"},
    {"--label", NULL, "TEXT", OPTIONS_SWEEP, STRING(label), "what the plot and the figures call the varied value"},
    {"--animate", NULL, NULL, OPTIONS_SWEEP, SWITCH(animate), "write sweep.webp, the figures as a looping animation"},
    {"--fps", NULL, "N", OPTIONS_SWEEP, read_fps, 0, "its frames per second (enough for a loop of 3 s)"},
    {"--frame", NULL, "N", OPTIONS_CAPTURE, ONCE(frames), "the frames to judge: N, a list N,M or a range N..M"},
    {"--script", NULL, "FILE", OPTIONS_CAPTURE, ONCE(script), "JavaScript to run in the page first, as to press Start"},
    {"--api", NULL, "auto|webgl", OPTIONS_CAPTURE, read_api, 0,
     "webgl hides WebGPU, so that an engine falls back (auto)"},
    {"--save", NULL, "DIR", OPTIONS_CAPTURE, STRING(save), "keep the capture, for 'norma check DIR'"},
    {"--strict", NULL, NULL, OPTIONS_STRICT, SWITCH(strict), "fail on warnings and accepted approximations too"},
    {"--fix", NULL, NULL, OPTIONS_FIX, SWITCH(fix), "apply the patch that norma has proved to the shader's file"},
    {"--baseline", NULL, "FILE", OPTIONS_BASELINE, ONCE(baseline), "the faults recorded in FILE do not fail"},
    {"--require", NULL, "GLOB", OPTIONS_REQUIRE, REPEATED(required), "fail unless a result that matches was judged"},
    {"--exclude", NULL, "GLOB", OPTIONS_EXCLUDE, REPEATED(excluded), "leave out the inputs and meshes that match"},
    {"--ignore", NULL, "ID", OPTIONS_GREEN, read_ignore, offsetof(options, ignored), "drop the findings with this id"},
    {"--green", NULL, "up|down", OPTIONS_GREEN, read_green, 0, "the convention that maps should have (models: up)"},
    {"--figures", NULL, "DIR", OPTIONS_REPAIR, STRING(figures), "draw each repair, before and after, into this folder"},
    {"--out", "-o", "DIR", OPTIONS_OUT, STRING(out), "the folder for reports and pictures (out)"},
    {"--json", NULL, NULL, OPTIONS_JSON, SWITCH(json), "print JSON instead of the table"},
    {"--images", NULL, "LIST", OPTIONS_IMAGES, read_images, 0,
     "none, or of figure,shaded,error,mended,normals,lines,wire,section,reference (first 4)"},
    {"--backend", NULL, "auto|egl|osmesa", OPTIONS_BACKEND, read_backend, 0, "where GL comes from (EGL, then OSMesa)"},
    {"--device", NULL, "software|gpu|N", OPTIONS_BACKEND, read_device, 0,
     "the EGL device, as 'norma info' lists them (software)"},
    {"--set", NULL, "KEY=VALUE", OPTIONS_SCENE, REPEATED(overrides.sets),
     "override a scene key, such as camera.fov=30"},
    {"--uniform", "-u", "NAME=VALUE", OPTIONS_SCENE, REPEATED(overrides.uniforms),
     "set a uniform on every object that has it"},
    {"--include", "-I", "DIR", OPTIONS_GLSL, REPEATED(overrides.include_dirs), "another folder for GLSL's #include"},
    {"--define", "-D", "NAME[=VALUE]", OPTIONS_GLSL, REPEATED(overrides.defines),
     "define a GLSL macro, or set a pipeline's constant"},
    {"--tolerance", NULL, "DEG", OPTIONS_TOLERANCE, read_tolerance, 0, "how many degrees a normal may be off (1)"},
    {"--shape", NULL, "YAML", OPTIONS_SHAPE, STRING(overrides.shape),
     "the base shape (guessed for a whole shader, else plane)"},
    {"--normal", NULL, "NAME", OPTIONS_SHADER, STRING(overrides.normal), "the shader's output to judge (guessed)"},
    {"--space", NULL, "view|world|object", OPTIONS_SHADER, STRING(overrides.space), "that output's space (guessed)"},
    {"--bind", NULL, "YOURS=BUILTIN", OPTIONS_SHADER, REPEATED(overrides.binds),
     "give a shader's input a built-in's value, such as aPos=position"},
    {"--fragment", NULL, "FILE", OPTIONS_SHADER, STRING(overrides.fragment),
     "judge the normal that this lights with, or writes out"},
    {"--alone", NULL, NULL, OPTIONS_SHADER, SWITCH(overrides.alone), "do not read its fragment shader and its script"},
    {"--entry", NULL, "NAME", OPTIONS_SHADER, ONCE(overrides.entry), "which of a file's vertex shaders to check (all)"},
    {"--poses", NULL, "LIST", OPTIONS_SHADER, STRING(overrides.poses),
     "of identity,skewed,mirrored,level,level-z (first 3)"},
    {"--reference", NULL, "DIR", OPTIONS_STORED, STRING(reference), "also compare with the references stored in DIR"},
    {"--update", NULL, NULL, OPTIONS_STORED | OPTIONS_BASELINE, SWITCH(update),
     "store the references or the baseline instead of comparing"},
    {"--reference-tolerance", NULL, "NAME=N", OPTIONS_STORED, read_reference_tolerance, 0,
     "allow more or less change: degrees, relative, levels or pixels"},
    {"--jobs", "-j", "N", OPTIONS_JOBS, read_jobs, 0, "how many inputs run at once (one for each core)"},
    {"--timeout", NULL, "SECONDS", OPTIONS_TIMEOUT, read_timeout, 0,
     "the time that one input may take (300, a capture 60; 0: any)"},
    {"--shard", NULL, "K/N", OPTIONS_SHARD, read_shard, 0, "take the Kth of N parts of the inputs; see merge"},
    {"--help", "-h", NULL, 0, SWITCH(help), "show this help"},
};

static bool is_taken(const option *row, unsigned groups) { return !row->group || row->group & groups; }

/* Accepts --name, --name=VALUE, -n and -nVALUE. `*attached` is the value, or NULL if the argument holds none. */
static const option *find(const char *argument, const char **attached) {
    size_t length = strcspn(argument, "=");
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        if (strlen(row->name) == length && !strncmp(argument, row->name, length)) {
            *attached = argument[length] ? argument + length + 1 : NULL;
            return row;
        }
        /* -out is a slip for --out, not -o with the value "ut". */
        bool lost_a_dash = strlen(row->name + 1) == length && !strncmp(argument, row->name + 1, length);
        if (lost_a_dash)
            return NULL;
        if (row->short_name && string_starts_with(argument, row->short_name) && (row->value || !argument[2])) {
            *attached = argument[2] ? argument + 2 : NULL;
            return row;
        }
    }
    return NULL;
}

static bool refuse_unknown(const char *argument, const char *command_name, unsigned groups, error *err) {
    const char *known[COUNT_OF(table)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (is_taken(&table[i], groups))
            known[count++] = table[i].name;
    char *name = string_format("%.*s", (int)strcspn(argument, "="), argument);
    const char *nearest = suggest_nearest(name, known, count);
    if (nearest)
        error_write(err, ERR_INPUT, "unknown option '%s'; did you mean '%s'?", name, nearest);
    else
        error_write(err, ERR_INPUT, "unknown option '%s'; see 'norma %s --help'", name, command_name);
    free(name);
    return false;
}

/* Reads the option at `**cursor`, and leaves the cursor on the last argument that it used. */
static bool read_option(options *opts, unsigned groups, char *const **cursor, error *err) {
    const char *value;
    const option *row = find(**cursor, &value);
    if (!row)
        return refuse_unknown(**cursor, opts->command, groups, err);
    if (!is_taken(row, groups))
        return error_set(err, ERR_INPUT, "%s does not apply to '%s'; see 'norma %s --help'", row->name, opts->command,
                         opts->command);
    if (row->value && !value) {
        value = (*cursor)[1];
        if (!value || string_starts_with(value, "--"))
            return error_set(err, ERR_INPUT, "%s needs a value; write %s %s", **cursor, **cursor, row->value);
        ++*cursor;
    }
    return row->read(row, value, opts, err);
}

bool options_parse(options *opts, const char *command_name, unsigned groups, char *const *arguments, error *err) {
    *opts = (options){
        .command = command_name,
        .out = "out",
        .writes_report = groups & OPTIONS_IMAGES,
        .pictures = VIEW_FIGURE_BIT | 1 << VIEW_SHADED | 1 << VIEW_ERROR | 1 << VIEW_MENDED,
        .reference_tolerances = stored_default_tolerances,
        .tolerance = 1,
        .timeout = 300,
    };
    for (; *arguments; arguments++) {
        if (opts->after_dashes || **arguments != '-')
            LIST_ADD(opts->operands, *arguments);
        else if (!strcmp(*arguments, "--"))
            opts->after_dashes = arguments + 1;
        else if (!read_option(opts, groups, &arguments, err))
            return false;
    }
    if (opts->device && opts->backend == BACKEND_OSMESA)
        return error_set(err, ERR_INPUT, "--device chooses among EGL's devices; leave out --backend osmesa");
    if (opts->update && !opts->reference && !opts->baseline)
        return error_set(err, ERR_INPUT, "--update needs to know where to store; add %s",
                         !(groups & OPTIONS_STORED)  ? "--baseline FILE"
                         : groups & OPTIONS_BASELINE ? "--baseline FILE or --reference DIR"
                                                     : "--reference DIR");
    return true;
}

void options_free(options *opts) {
    free(opts->operands.items);
    free(opts->ignored.items);
    free(opts->excluded.items);
    free(opts->required.items);
    free(opts->overrides.sets.items);
    free(opts->overrides.uniforms.items);
    free(opts->overrides.include_dirs.items);
    free(opts->overrides.defines.items);
    free(opts->overrides.binds.items);
}

void options_describe(text *out, unsigned groups) {
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        if (!is_taken(row, groups))
            continue;
        char *usage = string_format("%s%s%s%s%s", row->short_name ? row->short_name : "", row->short_name ? ", " : "",
                                    row->name, row->value ? " " : "", row->value ? row->value : "");
        text_format(out, "  %-*s  %s\n", HELP_COLUMN, usage, row->help);
        free(usage);
    }
}
