#include <windows.h>

#include "base/text.h"
#include "plugin/wasmtime_file.h"

enum { MAX_UNITS = 1024 };

const char syn_wasmtime_file_name[] = "wasmtime.dll";

/* `length` is as the system gave it, so 0 or too much for a failure. */
static void append_path(syn_buffer *path, const wchar_t *wide, DWORD length) {
    char bytes[MAX_UNITS * 3];
    int count = length > 0 && length < MAX_UNITS
                    ? WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, bytes, (int)sizeof bytes,
                                          NULL, NULL)
                    : 0;
    for (int index = 0; index < count; index++) {
        syn_buffer_append_byte(path, bytes[index] == '\\' ? '/' : (uint8_t)bytes[index]);
    }
}

bool syn_append_wasmtime_variable(syn_buffer *path) {
    wchar_t wide[MAX_UNITS];
    DWORD length = GetEnvironmentVariableW(L"SYNTITY_WASMTIME", wide, MAX_UNITS);
    append_path(path, wide, length);
    return length > 0;
}

void syn_append_own_path(syn_buffer *path) {
    static const wchar_t inside = 0;
    DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE module = NULL;
    wchar_t wide[MAX_UNITS];
    if (GetModuleHandleExW(flags, &inside, &module)) {
        append_path(path, wide, GetModuleFileNameW(module, wide, MAX_UNITS));
    }
}

void *syn_library_open(const char *path, syn_error *error) {
    wchar_t wide[MAX_UNITS];
    wchar_t full[MAX_UNITS];
    DWORD length = MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_UNITS)
                       ? GetFullPathNameW(wide, MAX_UNITS, full, NULL)
                       : 0;
    HMODULE library = length > 0 && length < MAX_UNITS
                          ? LoadLibraryExW(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                          : NULL;
    if (!library) {
        unsigned long code = GetLastError();
        syn_error_set(error, SYN_ERR_UNSUPPORTED, "Wasmtime cannot be loaded from %s: error %lu",
                      syn_quote(syn_text_of(path)).text, code);
    }
    return library;
}

bool syn_library_find(void *library, const char *name, void *out_function) {
    FARPROC address = GetProcAddress(library, name);
    memcpy(out_function, (const void *)&address, sizeof address);
    return address != NULL;
}
