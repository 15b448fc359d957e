/* How norma and the library that it preloads into a program talk: the request is in the environment, and the library
 * answers with lines on a pipe. */
#pragma once

#define PRELOAD_LIBRARY "libnorma-capture.so"

#define PRELOAD_FOLDER "NORMA_CAPTURE_FOLDER"
#define PRELOAD_FRAMES "NORMA_CAPTURE_FRAMES" /* ascending, with a space after each */
#define PRELOAD_NEWS "NORMA_CAPTURE_NEWS"     /* a path to the pipe */

/* The first character of a line. */
typedef enum {
    NEWS_LOADED = 'L',
    NEWS_OPENGL = 'G', /* the program has reached for it */
    NEWS_VULKAN = 'V',
    NEWS_DRAWING = 'D', /* the first draw of a frame */
    NEWS_FRAME = 'F',   /* a frame has ended, and is stored if it was asked for */
    NEWS_FAULT = 'X',   /* nothing more can be recorded; an error_kind's digit and the reason follow */
} preload_news;
