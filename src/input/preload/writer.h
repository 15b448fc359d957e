/* Writing the capture's files. The JSON is written by hand: a JSON library here could clash with the program's own. */
#pragma once

#include "base/digest.h"
#include "base/text.h"

/* Both give up the recording if they cannot write, or if the capture grows past its limit. */
void writer_file(const char *name, const void *bytes, size_t size);
digest writer_data(const void *bytes, size_t size);

/* These add a value to a list, or `"key":` to an object, after a comma where one is due. */
void writer_number(text *out, double value);
void writer_key(text *out, const char *key);
void writer_open(text *out, const char *bracket);

void writer_member(text *out, const char *key, double value);
void writer_text_member(text *out, const char *key, const char *string);
void writer_flag(text *out, const char *key, bool value);
