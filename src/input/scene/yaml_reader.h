/* Typed values out of YAML nodes. The first error sticks and later calls change nothing, so a reader needs no checks
 * between calls. A NULL node, which is an absent key, leaves the output at its default. */
#pragma once

#include "base/vec.h"
#include "input/scene/yaml_node.h"

typedef struct {
    arena *pool;
    const char *beside; /* paths are relative to this file */
    error *err;
    bool failed;
    size_t copied; /* values, for overrides */
} reader;

typedef struct {
    double least, most;
    bool whole;
} number_range;

#define ANY_NUMBER ((number_range){-1e30, 1e30, false})
#define POSITIVE ((number_range){1e-30, 1e30, false})
#define NOT_NEGATIVE ((number_range){0, 1e30, false})
#define WHOLE(least, most) ((number_range){least, most, true})

/* Expands to an array of strings and its count. */
#define WORDS(...) (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__}))

#define reader_fail(r, at, ...) ((r)->failed ? (void)0 : error_write_at((r)->err, at, __VA_ARGS__), (r)->failed = true)

/* Whether `map` is there, is a map, and has only these keys. `what` names it in messages. */
bool read_keys(reader *r, const node *map, const char *what, const char *const *keys, size_t count);

/* The value of `key` in `parent`, with a bare word turned into {FIRST_KEY: word}. */
const node *read_expanded(reader *r, const node *parent, const char *key);

/* The key that a bare word stands for under `key`, or NULL when `key` has no short form. */
const char *read_first_key(const char *key);

/* The members of the list at `key`, or 0 when it is absent. An empty list, or more than `most`, is an error. */
size_t read_list(reader *r, const node *parent, const char *key, size_t most);

void read_scalar_number(reader *r, const node *value, const char *what, number_range range, double *number);

/* These read `key` from the map `parent`. */
void read_number(reader *r, const node *parent, const char *key, number_range range, double *number);
void read_int(reader *r, const node *parent, const char *key, int least, int most, int *number);
void read_bool(reader *r, const node *parent, const char *key, bool *flag);
void read_text(reader *r, const node *parent, const char *key, const char **text);
void read_path(reader *r, const node *parent, const char *key, const char **path);
int read_choice(reader *r, const node *parent, const char *key, int fallback, const char *const *words, size_t count);

/* A list of `count` numbers; with `spread`, one bare number stands for all of them. */
void read_number_list(reader *r, const node *list, const char *what, number_range range, bool spread, double *numbers,
                      size_t count);
void read_vector(reader *r, const node *parent, const char *key, bool spread, dvec3 *vector);

/* [r, g, b], "#rrggbb" or one number for a grey, in sRGB; the result is linear. */
void read_color(reader *r, const node *parent, const char *key, dvec3 *color);

/* In any letter case. `count` if it is none of them. */
size_t word_index(const char *word, const char *const *words, size_t count);
