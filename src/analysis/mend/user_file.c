#include "analysis/mend/user_file.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/file_author.h"
#include "base/file.h"
#include "base/limits.h"

static void end_statement(user_file *file, file_statement *open) {
    open->count = file->tokens.count - open->first;
    if (open->count)
        LIST_ADD(file->statements, *open);
    file->computing.items[open->passage] += open->computes;
    *open = (file_statement){.first = file->tokens.count, .passage = open->passage};
}

static void end_passage(user_file *file, file_statement *open) {
    end_statement(file, open);
    open->passage = file->computing.count;
    LIST_ADD(file->computing, 0);
}

static void cut_into_statements(user_file *file) {
    static const char directive_ends[] = {'\r', '\n', STRING_GOES_ON, STRING_ENDS, 0};
    file_statement open = {0};
    LIST_ADD(file->computing, 0);
    text_span rest = span_of(file->strings.text);
    for (text_span token; span_length(token = token_next(&rest));) {
        if (*token.start == '#') {
            end_passage(file, &open);
            text_span line = {token.start, token.start + strcspn(token.start, directive_ends)};
            while (span_length(token = token_next(&line)))
                LIST_ADD(file->tokens, token);
            rest.start = line.end;
            end_passage(file, &open);
        } else if (*token.start == STRING_ENDS) {
            end_passage(file, &open);
        } else if (*token.start == STRING_GOES_ON) {
            end_statement(file, &open);
        } else {
            LIST_ADD(file->tokens, token);
            open.computes |= token.end[-1] == '=';
            open.computes |= span_is(token, "return");
            if (strchr(";{}", *token.start))
                end_statement(file, &open);
        }
    }
    end_statement(file, &open);
}

user_file *user_files_add(user_files *files, const char *path) {
    struct stat facts;
    if (stat(path, &facts) || !S_ISREG(facts.st_mode)) /* a pipe has been read already, and would block */
        return NULL;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i]->device == facts.st_dev && files->items[i]->inode == facts.st_ino)
            return files->items[i];
    size_t size = 0;
    char *bytes = file_read(path, LIMIT_SCRIPT_BYTES, (location){0}, &size, &(error){0});
    if (!bytes || strlen(bytes) != size) {
        free(bytes);
        return NULL;
    }
    user_file *file = NEW(user_file, 1);
    *file = (user_file){memory_copy_string(path),
                        bytes,
                        facts.st_dev,
                        facts.st_ino,
                        shader_strings_find(path, bytes),
                        .is_library = file_is_library(path, bytes)};
    cut_into_statements(file);
    LIST_ADD(*files, file); // NOLINT(bugprone-sizeof-expression)
    return file;
}

void user_files_drop_last(user_files *files) {
    user_file *file = files->items[--files->count];
    shader_strings_free(&file->strings);
    free(file->tokens.items);
    free(file->statements.items);
    free(file->computing.items);
    free(file->bytes);
    free(file->path);
    free(file);
}

void user_files_free(user_files *files) {
    while (files->count)
        user_files_drop_last(files);
    free((void *)files->items);
}
