#include "net/pin.h"

#if defined(_WIN32)
#include <windows.h>

void syn_pin_library(void) {
    static const wchar_t inside = 0;
    HMODULE module = NULL;
    (void)GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                             &inside, &module);
}

#elif defined(__APPLE__)
#include <dlfcn.h>

void syn_pin_library(void) {
    static const char inside = 0;
    Dl_info module;
    if (dladdr(&inside, &module)) {
        (void)dlopen(module.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

#else
/* The linker has done it, with -z nodelete. */
void syn_pin_library(void) {}
#endif
