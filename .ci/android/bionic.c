// Stands in for Android's libc, liblog and libandroid. Whatever is not here is the same in glibc.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define GLIBC(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

int *__errno(void) { return &errno; }

long sysconf(int name) {
    enum { PAGESIZE = 0x27, PAGE_SIZE = 0x28, NPROCESSORS_CONF = 0x60, NPROCESSORS_ONLN = 0x61 };
    if (name == PAGESIZE || name == PAGE_SIZE) return getpagesize();
    return name == NPROCESSORS_CONF || name == NPROCESSORS_ONLN ? GLIBC(sysconf)(_SC_NPROCESSORS_ONLN) : -1;
}

// Bionic's is POSIX's form, which returns a number. glibc's returns the text.
int posix_strerror_r(int number, char *text, size_t room) __asm__("strerror_r");
int posix_strerror_r(int number, char *text, size_t room) {
    snprintf(text, room, "%s", strerror(number));
    return 0;
}

// Bionic's attributes are too small for glibc's functions, so they hold the stack's size alone.
int pthread_attr_init(pthread_attr_t *attributes) { return pthread_attr_setstacksize(attributes, 1 << 20); }

int pthread_attr_destroy(pthread_attr_t *attributes) { return 0; }

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
    memcpy(attributes, &size, sizeof size);
    return 0;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    pthread_attr_t own;
    GLIBC(pthread_attr_init)(&own);
    if (attributes) GLIBC(pthread_attr_setstacksize)(&own, *(const size_t *)attributes);
    int result = GLIBC(pthread_create)(thread, &own, run, argument);
    GLIBC(pthread_attr_destroy)(&own);
    return result;
}

int __system_property_get(const char *name, char *value) { return *value = 0; }

int __android_log_write(int priority, const char *tag, const char *text) {
    return fprintf(stderr, "log %s: %s\n", tag, text);
}

void *ANativeWindow_fromSurface(void *env, void *surface) { return surface; }

void ANativeWindow_release(void *window) {}
