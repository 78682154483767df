// Stands in for Android's libEGL and libaaudio. The window is an off-screen buffer of Mesa's.
#define _GNU_SOURCE
#include "devices.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { EGL_PBUFFER_BIT = 1, EGL_SURFACE_TYPE = 0x3033, EGL_NONE = 0x3038, EGL_HEIGHT = 0x3056, EGL_WIDTH = 0x3057 };
enum { EGL_RENDERABLE_TYPE = 0x3040, EGL_OPENGL_ES2_BIT = 4, GL_UNSIGNED_BYTE = 0x1401, GL_RGBA = 0x1908 };

void *eglCreatePbufferSurface(void *display, void *config, const int *attributes);
void *eglGetProcAddress(const char *name);

atomic_int window_width, window_height;
atomic_long frames_drawn, samples_played;

static struct {
    pthread_mutex_t lock;
    int width, height;
    unsigned char pixels[LONGEST_SIDE * LONGEST_SIDE][4];
} last;

void die(const char *why) {
    fprintf(stderr, "stand-in: %s\n", why);
    _exit(1);
}

unsigned eglChooseConfig(void *display, const int *wanted, void **configs, int room, int *count) {
    int attributes[64] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT}, *next = attributes + 2;
    for (; *wanted != EGL_NONE; wanted += 2) {
        *next++ = wanted[0];
        *next++ = wanted[0] == EGL_SURFACE_TYPE ? EGL_PBUFFER_BIT : wanted[1];
    }
    *next = EGL_NONE;
    __typeof__(&eglChooseConfig) mesa = dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglChooseConfig");
    return mesa(display, attributes, configs, room, count);
}

// The buffer is square, so that the window can turn within it.
void *eglCreateWindowSurface(void *display, void *config, void *window, const int *attributes) {
    return eglCreatePbufferSurface(display, config, (int[]){EGL_WIDTH, LONGEST_SIDE, EGL_HEIGHT, LONGEST_SIDE, EGL_NONE});
}

unsigned eglSwapBuffers(void *display, void *surface) {
    void (*read_pixels)(int, int, int, int, int, int, void *) = eglGetProcAddress("glReadPixels");
    pthread_mutex_lock(&last.lock);
    last.width = window_width;
    last.height = window_height;
    read_pixels(0, 0, last.width, last.height, GL_RGBA, GL_UNSIGNED_BYTE, last.pixels);
    pthread_mutex_unlock(&last.lock);
    frames_drawn++;
    return 1;
}

bool write_last_frame(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    pthread_mutex_lock(&last.lock);
    fprintf(file, "P6 %d %d 255\n", last.width, last.height);
    for (int i = 0; i < last.width * last.height; i++) fwrite(last.pixels[i], 1, 3, file);
    pthread_mutex_unlock(&last.lock);
    return fclose(file) == 0;
}

static int sample_rate;
static bool playing;

int AAudio_createStreamBuilder(void **builder) { return *builder = &sample_rate, 0; }
void AAudioStreamBuilder_setFormat(void *builder, int format) {}
void AAudioStreamBuilder_setChannelCount(void *builder, int count) {}
void AAudioStreamBuilder_setSampleRate(void *builder, int rate) { sample_rate = rate; }
void AAudioStreamBuilder_setPerformanceMode(void *builder, int mode) {}
int AAudioStreamBuilder_openStream(void *builder, void **stream) { return *stream = &playing, 0; }
int AAudioStreamBuilder_delete(void *builder) { return 0; }
int AAudioStream_requestStart(void *stream) { return playing = true, 0; }
int AAudioStream_requestStop(void *stream) { return playing = false, 0; }
int AAudioStream_close(void *stream) { return playing = false, 0; }

// Takes as long as the sound lasts, and counts the samples that are not silence.
int AAudioStream_write(void *stream, const int16_t *samples, int count, int64_t timeout) {
    if (!playing) die("sound was written to a stopped stream");
    for (int i = 0; i < count; i++) samples_played += samples[i] != 0;
    usleep(count * 1000000L / sample_rate);
    return count;
}
