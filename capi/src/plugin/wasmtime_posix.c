#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): dladdr */
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#if defined(__linux__)
#include <sys/auxv.h>
#endif

#include "base/text.h"
#include "plugin/wasmtime_file.h"

#if defined(__APPLE__)
const char syn_wasmtime_file_name[] = "libwasmtime.dylib";
#else
const char syn_wasmtime_file_name[] = "libwasmtime.so";
#endif

bool syn_append_wasmtime_variable(syn_buffer *path) {
    const char *value = getenv("SYNTITY_WASMTIME"); /* NOLINT(concurrency-mt-unsafe): only reads */
    /* Without a slash, dlopen would search for it. */
    syn_buffer_append_string(path, value && *value && !strchr(value, '/') ? "./" : "");
    syn_buffer_append_string(path, value ? value : "");
    return value != NULL;
}

void syn_append_own_path(syn_buffer *path) {
    Dl_info own;
    if (!dladdr(syn_wasmtime_file_name, &own)) {
        return;
    }
    const char *name = own.dli_fname;
#if defined(__linux__)
    /* A program's name is only what it was started by, which may have been found on the PATH. */
    Dl_info program;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the address as a number */
    if (dladdr((void *)getauxval(AT_PHDR), &program) && program.dli_fbase == own.dli_fbase) {
        name = "/proc/self/exe";
    }
#endif
    char resolved[PATH_MAX];
    syn_buffer_append_string(path, realpath(name, resolved) ? resolved : "");
}

void *syn_library_open(const char *path, syn_error *error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *reason = dlerror(); /* NOLINT(concurrency-mt-unsafe): kept for each thread */
        syn_error_set(error, SYN_ERR_UNSUPPORTED, "Wasmtime cannot be loaded: %s",
                      syn_escape(syn_text_of(reason ? reason : path)).text);
    }
    return library;
}

bool syn_library_find(void *library, const char *name, void *out_function) {
    void *address = dlsym(library, name);
    memcpy(out_function, (const void *)&address, sizeof address);
    return address != NULL;
}
