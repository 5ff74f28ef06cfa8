/* In the npm package the JavaScript engine runs the compiler, many times as fast as Duktape would.
 */
#include "base/text.h"
#include "script/compiler.h"

/* These are in compiler_hosted.js. */

/** Gives the status, and the length of the text. */
syn_status syn_host_compile(const char *source, uint32_t length, uint32_t limit_ms,
                            uint32_t *out_line, uint32_t *out_length);

/** Copies that text, or drops it for NULL. */
void syn_host_take_compiled(uint8_t *out_bytes);

syn_compiled syn_compile(syn_compiler *compiler, syn_text source) {
    syn_compiled result = {0};
    uint32_t length = 0;
    result.status =
        syn_host_compile(source.data, source.length, SYN_MAX_COMPILE_MS, &result.line, &length);
    syn_buffer *text = &compiler->text;
    syn_buffer_clear(text);
    bool has_memory = syn_buffer_reserve(text, (size_t)length + 1);
    syn_host_take_compiled(has_memory ? text->data : NULL);
    if (!has_memory) {
        return (syn_compiled){SYN_ERR_MEMORY, 0, syn_text_of("there is no memory to compile it")};
    }
    text->length = length;
    result.text = syn_buffer_text(text);
    return result;
}

void syn_compiler_close(syn_compiler *compiler) {
    syn_buffer_free(&compiler->text);
}
