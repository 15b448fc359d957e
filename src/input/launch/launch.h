/* Runs a program with the capture library preloaded, until it has drawn the frames that were asked for. */
#pragma once

#include "base/error.h"
#include "input/capture/recorder_request.h"

/* The program's output goes to standard error. Call it with interrupts held, and before any thread starts; it fails at
 * once when one is pending. Whatever it started is gone when it returns. */
bool launch_record(char *const *argv, const recording_request *request, error *err);

/* The same for a request that names no frame. It records the third, since engines fill their buffers in the first
 * ones, or the last of a program that ends well before that. Returns that frame's number, or 0. */
int launch_record_usual(char *const *argv, const recording_request *request, error *err);
