/* How norma and the library that it preloads into a program talk: the request is in the environment, and the library
 * answers with lines on a pipe. */
#pragma once

#define PRELOAD_LIBRARY "libnorma-capture.so"

/* Beside the library. Vulkan's loader finds it there if that folder is among XDG_DATA_DIRS. */
#define PRELOAD_LAYER "vulkan/implicit_layer.d/norma.json"

#define PRELOAD_FOLDER "NORMA_CAPTURE_FOLDER"
#define PRELOAD_FRAMES "NORMA_CAPTURE_FRAMES"      /* ascending, with a space after each */
#define PRELOAD_STATUS_PIPE "NORMA_CAPTURE_STATUS" /* a path to the pipe */

/* The first character of a line. */
typedef enum {
    PRELOAD_LOADED = 'L',
    PRELOAD_VULKAN = 'V',        /* the program has reached for it */
    PRELOAD_VULKAN_DRIVER = 'R', /* it has made an instance that has a device */
    PRELOAD_DRAWING = 'D',       /* the first draw of a process */
    PRELOAD_FRAME_ENDED = 'F',   /* a frame has ended, and is stored if it was asked for */
    PRELOAD_FAULT = 'X',         /* nothing more can be recorded; an error_kind's digit and the reason follow */
} preload_status;
