/* Finding and loading the file of Wasmtime's library. */
#ifndef SYN_PLUGIN_WASMTIME_FILE_H
#define SYN_PLUGIN_WASMTIME_FILE_H

#include "base/buffer.h"
#include "base/error.h"

/** Loads it for good, since it keeps state for each thread. A failure's text is a clause. */
syn_status syn_wasmtime_load(void **out_library, syn_error *error);

/* In wasmtime_posix.c and wasmtime_windows.c. Paths are UTF-8. */

extern const char syn_wasmtime_file_name[];

/** Appends the value of SYNTITY_WASMTIME, and gives whether it is set. */
bool syn_append_wasmtime_variable(syn_buffer *path);

/** Appends the full path of the library or the program that holds this code, if that is known. */
void syn_append_own_path(syn_buffer *path);

/** NULL after a failure. */
void *syn_library_open(const char *path, syn_error *error);

/** Stores the function's address at `out_function`. False if there is none of that name. */
bool syn_library_find(void *library, const char *name, void *out_function);

#endif
