/* The text is split into top-level declarations by matching brackets, with no real parsing. The entry points are the
 * functions that a technique compiles, or else those that nothing calls and whose output semantics fit the stage.
 * For one entry, all that it does not need is blanked out token by token, so that lines keep their numbers, and it
 * is renamed main. */
#include "shader/program/hlsl_effect.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "shader/program/line_reader.h"

/* One function, struct, variable, buffer or technique at the top level. */
typedef struct {
    text_span whole, first;
    text_span type, name; /* of a function; `name` is a struct's too */
    text_span head;       /* a function's text before its body, and all of anything else */
    bool is_function, is_dropped;
} declaration;

typedef LIST(declaration) declarations;

static bool starts_with_any_case(text_span token, const char *word) {
    return span_length(token) >= strlen(word) && !strncasecmp(token.start, word, strlen(word));
}

static bool is_any_case(text_span token, const char *word) {
    return span_length(token) == strlen(word) && starts_with_any_case(token, word);
}

/* Moves past the bracket that closes `open`, which has just been taken. */
static void pass_to_close(text_span *rest, char open) {
    const char close = strchr("()[]{}<>", open)[1];
    for (int level = 1; level;) {
        const text_span token = token_next_in_code(rest);
        if (!span_length(token))
            return;
        if (*token.start == open) {
            level++;
        } else if (*token.start == close) {
            level--;
            rest->start = token.start + 1; /* the > that ends annotations may have been scanned as part of >= or >> */
        }
    }
}

static declaration read_declaration(text_span *rest) {
    declaration d = {.first = token_peek_in_code(*rest)};
    text_span before = {0}, last = {0};
    bool is_variable = false;
    for (text_span token; span_length(token = token_next_in_code(rest)) && !span_is(token, ";");
         before = last, last = token) {
        is_variable = is_variable || (!d.is_function && span_is_among(token, ": ="));
        if (span_is(last, "struct") && !d.is_function)
            d.name = token;
        if (span_is(token, "(") && token_is_name(last) && !is_variable && !d.is_function)
            d = (declaration){.first = d.first, .type = before, .name = last, .is_function = true};
        if (span_is_among(token, "( [ <"))
            pass_to_close(rest, *token.start);
        if (!span_is(token, "{"))
            continue;
        d.head = (text_span){d.first.start, token.start};
        pass_to_close(rest, '{');
        if (d.is_function || starts_with_any_case(d.first, "technique") || span_is_among(d.first, "cbuffer tbuffer"))
            break;
    }
    d.whole = (text_span){d.first.start, rest->start};
    if (!d.is_function || !span_length(d.head))
        d.head = d.whole;
    d.is_dropped =
        starts_with_any_case(d.first, "technique") || is_any_case(d.first, "texture") ||
        span_is_among(d.first, "string BlendState RasterizerState DepthStencilState VertexShader PixelShader");
    return d;
}

static declarations read_declarations(const char *code) {
    declarations all = {0};
    for (text_span rest = span_of(code); span_length(token_peek_in_code(rest));)
        LIST_ADD(all, read_declaration(&rest));
    return all;
}

static bool is_old_position(text_span token) {
    return is_any_case(token, "POSITION") || is_any_case(token, "POSITION0");
}
static bool is_new_position(text_span token) { return is_any_case(token, "SV_Position"); }
static bool is_position(text_span token) { return is_old_position(token) || is_new_position(token); }
static bool is_target(text_span token) {
    return starts_with_any_case(token, "SV_Target") || starts_with_any_case(token, "COLOR");
}

static bool has_semantic(text_span rest, bool (*fits)(text_span)) {
    for (text_span token; span_length(token = token_next_in_code(&rest));)
        if (span_is(token, ":") && fits(token_peek_in_code(rest)))
            return true;
    return false;
}

static void note_names(string_map *names, text_span rest, text_span except) {
    for (text_span token; span_length(token = token_next(&rest));)
        if (token_is_name(token) && token.start != except.start)
            string_map_set_n(names, token.start, span_length(token), 1);
}

/* `VertexShader = compile vs_3_0 NAME()`, or `SetVertexShader(CompileShader(vs_5_0, NAME()))`. */
static void note_compiled(string_map *names, text_span rest, shader_stage stage) {
    const char *const words[] = {stage == STAGE_VERTEX ? "VertexShader" : "PixelShader",
                                 stage == STAGE_VERTEX ? "SetVertexShader" : "SetPixelShader"};
    for (text_span token; span_length(token = token_next_in_code(&rest));) {
        if (!is_any_case(token, words[0]) && !is_any_case(token, words[1]))
            continue;
        while (span_length(token) && !span_is_among(token, "compile CompileShader ;"))
            token = token_next_in_code(&rest);
        for (int skipped = span_is(token, "compile") ? 1 : span_is(token, ";") ? -1 : 3; skipped >= 0; skipped--)
            token = token_next_in_code(&rest);
        note_names(names, token, (text_span){0});
    }
}

/* What a function hands on: its `out` parameters and its result. */
static text_span results_of(const declaration *function) {
    text_span rest = {function->name.end, function->head.end};
    int level = 0;
    for (text_span token; span_length(token = token_next_in_code(&rest)) && !span_is_among(token, "out inout");)
        if (!(level += span_is(token, "(") - span_is(token, ")")))
            break;
    return rest;
}

/* Geometry, hull, domain and compute shaders must each have one of these attributes. */
static bool is_other_stage(const declaration *function) {
    text_span rest = {function->first.start, function->name.start};
    for (text_span token; span_length(token = token_next_in_code(&rest));)
        if (is_any_case(token, "maxvertexcount") || is_any_case(token, "domain") || is_any_case(token, "numthreads"))
            return true;
    return false;
}

static bool fits_stage(const declaration *function, const string_map *position_structs, shader_stage stage) {
    const bool places =
        span_is_in_map(position_structs, function->type) || has_semantic(results_of(function), is_position);
    if (is_other_stage(function))
        return false;
    return stage == STAGE_VERTEX ? places : !places && has_semantic(results_of(function), is_target);
}

void hlsl_effect_list_entries(const glsl_source *code, shader_stage stage, string_list *names, arena *pool) {
    declarations all = read_declarations(text_string(&code->code));
    string_map compiled = {0}, called = {0}, position_structs = {0};
    for (const declaration *d = all.items; d && d < all.items + all.count; d++) {
        if (d->is_dropped)
            note_compiled(&compiled, d->whole, stage);
        else if (d->is_function)
            note_names(&called, d->whole, d->name);
        else if (has_semantic(d->whole, is_position))
            note_names(&position_structs, d->name, (text_span){0});
    }
    const bool has_technique = !string_map_is_empty(&compiled);
    for (const declaration *d = all.items; d && d < all.items + all.count; d++) {
        const bool is_entry = has_technique ? span_is_in_map(&compiled, d->name) : !span_is_in_map(&called, d->name);
        if (d->is_function && is_entry && (has_technique || fits_stage(d, &position_structs, stage)))
            LIST_ADD(*names, arena_format(pool, "%.*s", SPAN_ARGUMENTS(d->name)));
    }
    string_map_free(&compiled);
    string_map_free(&called);
    string_map_free(&position_structs);
    free(all.items);
}

/* A function is defined before it is called, so one pass from the end finds all that the entry needs. */
static void drop_uncalled(declarations *all, const char *code, const char *entry) {
    string_map needed = {0};
    string_map_set(&needed, entry, 1);
    for (const char *line = code; *line; line = line_from(line).end + 1)
        if (line_directive(line, "define"))
            note_names(&needed, line_from(line), (text_span){0});
    for (size_t i = all->count; i--;) {
        declaration *d = &all->items[i];
        d->is_dropped = d->is_dropped || (d->is_function && !span_is_in_map(&needed, d->name));
        if (!d->is_dropped)
            note_names(&needed, d->whole, (text_span){0});
    }
    string_map_free(&needed);
}

/* Directives stay, so that conditionals keep their ends. */
static void blank(source_edits *edits, text_span rest) {
    for (text_span token; span_length(token = token_next_in_code(&rest));)
        LIST_ADD(*edits, (source_edit){token, ""});
}

static void add_number(stated_value *value, double number) {
    if (value->count < SCRIPT_MOST_NUMBERS)
        value->numbers[value->count++] = number;
}

static void note_initialiser(hlsl_initialisers *initialisers, text_span name, text_span rest) {
    stated_value value = {0};
    bool plain = true;
    text_span before = {0};
    for (text_span token; plain && span_length(token = token_next_in_code(&rest)) && !span_is(token, ";");
         before = token) {
        const bool negative = span_is(token, "-");
        if (span_is_among(token, "+ -") && !token_is_number(before) && token_is_number(token_peek_in_code(rest)))
            token = token_next_in_code(&rest);
        if (span_is_among(token, "true false")) {
            add_number(&value, span_is(token, "true"));
        } else if (token_is_number(token)) {
            const double number = strtod(token.start, NULL);
            add_number(&value, negative ? -number : number);
        } else {
            plain = span_is_among(token, "{ } ( ) ,") || starts_with_any_case(token, "float");
        }
    }
    if (plain && span_length(name)) {
        LIST_ADD(initialisers->values, value);
        string_map_set_n(&initialisers->places, name.start, span_length(name), initialisers->values.count);
    }
}

static void tidy_variable(source_edits *edits, const declaration *d, hlsl_initialisers *initialisers) {
    text_span rest = d->whole, name = {0}, last = {0};
    const bool is_sampler = starts_with_any_case(d->first, "sampler");
    for (text_span token; span_length(token = token_next_in_code(&rest)); last = token) {
        if (!span_length(name) && span_is_among(token, ": < = [") && !span_is(last, "Texture2D") &&
            last.start != d->first.start)
            name = last;
        if (span_is(token, "sampler")) {
            LIST_ADD(*edits, (source_edit){token, "sampler2D"});
        } else if (is_sampler && span_is_among(token, "= {")) {
            blank(edits, (text_span){token.start, d->whole.end - 1});
            return;
        } else if (span_is(token, "<") && span_length(name)) {
            pass_to_close(&rest, '<');
            blank(edits, (text_span){token.start, rest.start});
        } else if (span_is(token, "=")) {
            note_initialiser(initialisers, name, rest);
            return;
        }
    }
}

/* Direct3D 9 calls the position that goes out as it calls the one that comes in. glslang takes SV_Position on an input
 * of a vertex shader for a plain attribute, so both may have the new name. */
static void rename_positions(source_edits *edits, text_span rest) {
    if (has_semantic(rest, is_new_position))
        return;
    for (text_span token; span_length(token = token_next_in_code(&rest));)
        if (span_is(token, ":") && is_old_position(token_peek_in_code(rest)))
            LIST_ADD(*edits, (source_edit){token_next_in_code(&rest), "SV_Position"});
}

void hlsl_effect_append(glsl_source *source, const glsl_source *code, const char *entry,
                        hlsl_initialisers *initialisers) {
    declarations all = read_declarations(text_string(&code->code));
    drop_uncalled(&all, text_string(&code->code), entry);
    source_edits edits = {0};
    for (const declaration *d = all.items; d && d < all.items + all.count; d++) {
        if (d->is_dropped) {
            blank(&edits, d->whole);
        } else if (d->is_function || span_is(d->first, "struct")) {
            if (d->is_function && span_is(d->name, entry))
                LIST_ADD(edits, (source_edit){d->name, "main"});
            rename_positions(&edits, d->is_function ? (text_span){d->name.end, d->head.end} : d->whole);
        } else if (!span_is_among(d->first, "cbuffer tbuffer")) {
            tidy_variable(&edits, d, initialisers);
        }
    }
    source_append_edited(source, code, &edits);
    free(edits.items);
    free(all.items);
}

stated_value hlsl_initialiser(const hlsl_initialisers *initialisers, const char *name) {
    const size_t place = string_map_get(&initialisers->places, name);
    return place ? initialisers->values.items[place - 1] : (stated_value){0};
}

void hlsl_initialisers_free(hlsl_initialisers *initialisers) {
    string_map_free(&initialisers->places);
    free(initialisers->values.items);
}
