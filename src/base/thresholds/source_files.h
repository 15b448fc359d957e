/* The tuned numbers for finding a shader's text in the user's files. None of them decides a verdict: they decide which
 * file is blamed, and whether it may be patched. */
#pragma once

/* Searching a folder. More finds a shader in a larger tree, and reads more files. */
enum {
    MOST_FOLDER_DEPTH = 12,
    MOST_SEARCHED_FILES = 2000,
    MOST_SEARCHED_BYTES = 64 << 20,
    MOST_FOLDER_ENTRIES = 50000
};

/* A statement with fewer tokens or characters could stand anywhere by chance, as a uniform's name does. It counts only
 * within NEARBY_TOKENS of the one before it, or with fewer than FEWEST_NEARBY_TOKENS only right after that. */
enum { FEWEST_TELLING_TOKENS = 4, FEWEST_TELLING_CHARACTERS = 10, FEWEST_NEARBY_TOKENS = 3, NEARBY_TOKENS = 24 };

/* A file is followed past this many statements in a row that did not run. More bridges a longer list of declarations
 * that an engine has rewritten, and takes longer. */
enum { MOST_MISSED_STATEMENTS = 32 };

/* Comparisons of a statement with a place in one shader: about half a second. Past it no line is found. Only text that
 * repeats itself thousands of times comes near. */
enum { MATCHING_BUDGET = 40000000 };

/* Of a passage in a file that a page is known to have loaded, more than this share of the statements must have run.
 * Less allows for more rewriting by a script or an engine, and takes a shader's near copy for the shader. */
static const double least_share_that_ran = 0.5;

/* A script is minified if it has this many tokens, and a space before less than this share of them. Minifiers leave
 * about 3%, after keywords, and terse code by hand has 25%. */
enum { FEWEST_MINIFIED_TOKENS = 60 };
static const double most_spaced_share_of_minified = 0.1;

/* In bytes. Nobody writes a longer script by hand, so it is a bundle or a library. */
enum { LONGEST_HANDWRITTEN_SCRIPT = 512 << 10 };
