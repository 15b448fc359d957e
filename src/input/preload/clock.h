/* The program's clock, which moves by a sixtieth of a second at each buffer swap, so that a frame is the same in every
 * run. That holds for its main thread, reading the time itself or through its toolkit. Drivers, event loops and other
 * threads set real deadlines by the clock, so they keep the real one. */
#pragma once

void clock_tick(void);
