// Stands in for Java's side of the app, and makes the calls of MainActivity.java in the same order.
// Usage: activity LIBRARY FILES_FOLDER. It takes a command a line, and answers each with a line.
#define _GNU_SOURCE
#include "devices.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOVED, ENDED, STARTED };
enum { KEYCODE_BACK = 4 };
static const float DENSITY = 1;

static void *library;
static const char *files_folder;
static bool started, resumed, has_surface;
static atomic_int times_left;

// JNI. A reference is a pointer, and a byte array lives until its local frame is popped.

typedef struct Array {
    struct Array *older;
    int length;
    char bytes[];
} Array;

static void *env_functions[256], *vm_functions[8];
static void *env = env_functions, *vm = vm_functions;
static char activity, surface, serve_method, full_screen_method;
static Array *newest;
static bool in_frame;

static void unknown_function(void) { die("a JNI function was called that the stand-in lacks"); }

static int attach_current_thread(void *vm, void **out, void *arguments) { return *out = &env, 0; }

static void *same_reference(void *env, void *object) { return object; }

static int push_local_frame(void *env, int capacity) {
    if (in_frame) die("a local frame was not popped");
    return in_frame = true, 0;
}

static void *pop_local_frame(void *env, void *result) {
    for (Array *older; newest; newest = older) {
        older = newest->older;
        free(newest);
    }
    return in_frame = false, NULL;
}

static void *get_method_id(void *env, void *class, const char *name, const char *signature) {
    if (!strcmp(name, "serve") && !strcmp(signature, "([B[B[B)[B")) return &serve_method;
    if (!strcmp(name, "setFullScreen") && !strcmp(signature, "(Z)V")) return &full_screen_method;
    fprintf(stderr, "method %s%s\n", name, signature);
    die("the Activity has no such method");
}

// CallVoidMethod.
static void set_full_screen(void *env, void *object, void *method) {
    if (object != &activity || method != &full_screen_method) die("a call does not fit its method");
}

static Array *new_byte_array(void *env, int length) {
    if (!in_frame) die("a reference was made outside a local frame, and would leak");
    Array *array = calloc(1, sizeof(Array) + length + 1);
    array->older = newest;
    array->length = length;
    return newest = array;
}

static int get_array_length(void *env, Array *array) { return array->length; }

static char *region(Array *array, int start, int length) {
    if (start < 0 || length < 0 || start + length > array->length) die("a region lies outside its array");
    return array->bytes + start;
}

static void get_byte_array_region(void *env, Array *array, int start, int length, char *out) {
    memcpy(out, region(array, start, length), length);
}

static void set_byte_array_region(void *env, Array *array, int start, int length, const char *bytes) {
    memcpy(region(array, start, length), bytes, length);
}

static Array *answer(const char *text) {
    Array *array = new_byte_array(&env, strlen(text));
    strcpy(array->bytes, text);
    return array;
}

// CallObjectMethod. On arm64 its variable arguments are passed just as named ones are.
static Array *serve(void *env, void *object, void *method, Array *verb, Array *text, Array *content) {
    if (object != &activity || method != &serve_method) die("a call does not fit its method");
    if (!strcmp(verb->bytes, "arrival")) return NULL;
    fprintf(stderr, "serve %s %s\n", verb->bytes, text->bytes);
    if (!strcmp(verb->bytes, "folder")) return answer(files_folder);
    if (!strcmp(verb->bytes, "locale")) return answer("en-GB");
    times_left += !strcmp(verb->bytes, "leave");
    return NULL;
}

// The numbers are the functions' places in the JNI specification's tables.
static void fill_tables(void) {
    for (size_t i = 0; i < sizeof env_functions / sizeof(void *); i++) env_functions[i] = unknown_function;
    for (size_t i = 0; i < sizeof vm_functions / sizeof(void *); i++) vm_functions[i] = unknown_function;
    vm_functions[4] = attach_current_thread;
    env_functions[19] = push_local_frame;
    env_functions[20] = pop_local_frame;
    env_functions[21] = same_reference; // NewGlobalRef
    env_functions[31] = same_reference; // GetObjectClass
    env_functions[33] = get_method_id;
    env_functions[34] = serve;
    env_functions[61] = set_full_screen;
    env_functions[171] = get_array_length;
    env_functions[176] = new_byte_array;
    env_functions[200] = get_byte_array_region;
    env_functions[208] = set_byte_array_region;
}

// The Activity.

static void *exported(const char *name) {
    void *function = dlsym(library, name);
    if (!function) die(dlerror());
    return function;
}

#define NATIVE(name, ...) ((void (*)(void *, void *, ##__VA_ARGS__))exported(name))
#define OWN(name, ...) NATIVE("Java_org_gridcade_MainActivity_" #name, ##__VA_ARGS__)
#define QUAD(name, ...) NATIVE("Java_quad_1native_QuadNative_" #name, ##__VA_ARGS__)

static void wake(void) { OWN(changed, bool, float)(&env, NULL, has_surface, DENSITY); }

static void resume_game(void) {
    if (resumed && has_surface) {
        OWN(expectFrame)(&env, NULL);
        QUAD(activityOnResume)(&env, NULL);
    }
    wake();
}

static void on_pause(void) {
    resumed = false;
    if (has_surface) QUAD(activityOnPause)(&env, NULL);
    wake();
}

static void surface_created(void) {
    if (!started) QUAD(activityOnCreate, void *)(&env, NULL, &activity);
    QUAD(surfaceOnSurfaceCreated, void *)(&env, NULL, &surface);
    started = has_surface = true;
    resume_game();
}

static void surface_changed(int width, int height) {
    if (width > LONGEST_SIDE || height > LONGEST_SIDE) die("the window is too large");
    window_width = width;
    window_height = height;
    OWN(expectFrame)(&env, NULL);
    QUAD(surfaceOnSurfaceChanged, void *, int, int)(&env, NULL, &surface, width, height);
    wake();
}

static void surface_destroyed(void) {
    QUAD(activityOnPause)(&env, NULL);
    has_surface = false;
    wake();
    usleep(50000);
    QUAD(surfaceOnSurfaceDestroyed, void *)(&env, NULL, &surface);
}

static void on_touch(int phase, float x, float y) {
    QUAD(surfaceOnTouch, int, int, float, float)(&env, NULL, 0, phase, x, y);
    wake();
}

static void on_back_pressed(void) {
    QUAD(surfaceOnKeyDown, int)(&env, NULL, KEYCODE_BACK);
    QUAD(surfaceOnKeyUp, int)(&env, NULL, KEYCODE_BACK);
    wake();
}

static long cpu_milliseconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

static void obey(const char *line) {
    int x, y, to_x, to_y;
    if (sscanf(line, "show %d %d", &x, &y) == 2) {
        resumed = true;
        resume_game();
        surface_created();
        surface_changed(x, y);
    } else if (!strcmp(line, "pause")) {
        on_pause();
    } else if (!strcmp(line, "hide")) {
        surface_destroyed();
    } else if (sscanf(line, "tap %d %d", &x, &y) == 2) {
        on_touch(STARTED, x, y);
        on_touch(ENDED, x, y);
    } else if (sscanf(line, "swipe %d %d %d %d", &x, &y, &to_x, &to_y) == 4) {
        on_touch(STARTED, x, y);
        on_touch(MOVED, to_x, to_y);
        on_touch(ENDED, to_x, to_y);
    } else if (!strcmp(line, "back")) {
        on_back_pressed();
    } else if (!strncmp(line, "shot ", 5)) {
        if (!write_last_frame(line + 5)) die("the screenshot cannot be written");
    } else if (strcmp(line, "count")) {
        die("no such command");
    }
}

int main(int count, char **arguments) {
    if (count != 3) die("usage: activity LIBRARY FILES_FOLDER");
    files_folder = arguments[2];
    fill_tables();
    // Deep binding gives the library bionic.c's functions, while Mesa keeps glibc's.
    library = dlopen(arguments[1], RTLD_NOW | RTLD_DEEPBIND);
    if (!library) die(dlerror());
    NATIVE("JNI_OnLoad")(&vm, NULL);
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\n")] = 0;
        obey(line);
        printf("%ld %ld %ld %d\n", (long)frames_drawn, (long)samples_played, cpu_milliseconds(), (int)times_left);
        fflush(stdout);
    }
    // Android ends a process without warning.
    _exit(0);
}
