/* The statements of an OBJ or MTL file, as spans of its text, so that what is not changed stays as it was typed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *start, *end;
} obj_span;

typedef struct {
    obj_span whole; /* with its continuations, its comment and its line ending */
    obj_span keyword;
    obj_span rest; /* after the keyword, without the comment or spaces at either end */
} obj_statement;

/* Takes the next statement off the front of `*unread`. */
bool obj_next_statement(obj_span *unread, obj_statement *statement);
bool obj_next_word(obj_span *unread, obj_span *word);

/* In any letter case. */
bool obj_is(const obj_statement *statement, const char *keyword);
