/* Submissions and presents: which frame a draw is in, and when its copies can be read. */
#pragma once

#include "input/vulkan/device.h"

/* Waits for the recorded submissions up to that number, and adds their draws to the frame. */
void submissions_store_up_to(size_t number);

/* For when a device is destroyed. A program with no window has then ended its frame. */
void submissions_finish(void);

extern const hook submission_hooks[];
