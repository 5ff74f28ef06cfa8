/* Reading and replacing files whose paths are UTF-8 on every platform. */
#ifndef SYN_BASE_FILE_H
#define SYN_BASE_FILE_H

#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"

/** Like fopen. */
FILE *syn_file_open(const char *path, const char *mode);

/* These three set errno when they give false. */

bool syn_file_measure(const char *path, bool *out_is_regular, uint64_t *out_size);

/** Closes a file, whatever happens, once its contents are on the disk. */
bool syn_file_close_synced(FILE *file);

/** Replaces any file at `to`. Neither may be open. */
bool syn_file_rename(const char *from, const char *to);

void syn_file_remove(const char *path);

/** Says why a file cannot be read, from an `errno`. */
syn_status syn_file_explain(int code, syn_error *error);

/* These append to `contents`. They fail with SYN_ERR_NOT_FOUND, SYN_ERR_LIMIT past `max_bytes`, or
 * SYN_ERR_MEMORY; the message does not repeat the path. */

syn_status syn_file_read(const char *path, uint32_t max_bytes, syn_buffer *contents,
                         syn_error *error);

syn_status syn_file_read_stream(FILE *file, uint32_t max_bytes, syn_buffer *contents,
                                syn_error *error);

#endif
