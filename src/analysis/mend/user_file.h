/* A file that may hold shader text, cut into statements. */
#pragma once

#include <sys/stat.h>

#include "analysis/mend/shader_strings.h"
#include "shader/program/token.h"

/* It ends with a `;` or a brace, or where its string is interrupted. A directive is one too. A passage is the
 * statements between two directives or ends of strings: text that reaches the compiler in one piece. */
typedef struct {
    size_t first, count; /* among the file's tokens */
    size_t passage;
    bool computes; /* it is more than a declaration, which engines rewrite freely */
} file_statement;

typedef struct {
    char *path, *bytes;
    dev_t device;
    ino_t inode;
    shader_strings strings;
    LIST(text_span) tokens; /* in `strings.text` */
    LIST(file_statement) statements;
    LIST(size_t) computing; /* for each passage, how many of its statements compute */

    bool is_library;   /* an engine's or a library's, which is never blamed or patched */
    bool is_as_loaded; /* the page is known to have been given this very text */
} user_file;

typedef LIST(user_file *) user_files;

/* Reads a file into the list, unless it is there already under any name. NULL if it is no regular file of text. */
user_file *user_files_add(user_files *files, const char *path);
void user_files_drop_last(user_files *files);
void user_files_free(user_files *files);
