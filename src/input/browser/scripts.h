/* The scripts that norma puts into a page, each joined from this folder's modules. */
#pragma once

/* A script that holds `module`, such as "recorder.js", with all that it imports, and then runs `statement`. To free().
 */
char *scripts_join(const char *module, const char *statement);
