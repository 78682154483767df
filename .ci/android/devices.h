// What the Activity's stand-in sees of the screen and the speaker.
#include <stdatomic.h>
#include <stdbool.h>

// No side of the window is longer.
enum { LONGEST_SIDE = 780 };

extern atomic_int window_width, window_height;
extern atomic_long frames_drawn, samples_played;

// Writes the last frame as a PPM file, with its bottom row first.
bool write_last_frame(const char *path);

_Noreturn void die(const char *why);
