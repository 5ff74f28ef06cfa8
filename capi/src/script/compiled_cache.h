/* The latest results of the compiler, which all worlds and spaces of a process share. Any thread
 * may call these. Neither waits, so a find may miss and a result may not be kept. */
#ifndef SYN_SCRIPT_COMPILED_CACHE_H
#define SYN_SCRIPT_COMPILED_CACHE_H

#include "script/compiler.h"

/** Copies the result's text to the empty buffer `text`. */
bool syn_compiled_cache_find(const syn_digest *source, syn_buffer *text,
                             syn_compiled *out_compiled);

void syn_compiled_cache_put(const syn_digest *source, const syn_compiled *compiled);

#endif
