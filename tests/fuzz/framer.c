/* Any bytes from a server mean the same, whole or one at a time, and keep within the limit. */
#include "net/framer.h"

#include "base/text.h"

enum { LIMIT = 1000 };

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

/** Appends the messages, each after its length, and then the error. */
static void transcribe(syn_text input, uint32_t step, syn_buffer *out_transcript) {
    syn_framer framer = {.max_message_bytes = LIMIT};
    syn_error error = {0};
    for (uint32_t done = 0; done < input.length && error.status == SYN_OK; done += step) {
        syn_status status = syn_framer_read(&framer, (syn_text){input.data + done, step}, &error);
        require(status == error.status);
        const uint8_t *bytes = NULL;
        for (uint32_t length = 0; syn_framer_receive(&framer, &bytes, &length);) {
            require(length <= LIMIT && syn_framer_send(&framer, bytes, length));
            syn_buffer_append(out_transcript, &length, sizeof length);
            syn_buffer_append(out_transcript, bytes, length);
        }
        syn_framer_release(&framer);
        uint8_t output[SYN_FRAMER_MIN_ROOM];
        require(syn_framer_write(&framer, output, sizeof output, &(uint32_t){0}));
    }
    require(!syn_text_fault(syn_text_of(error.text), &(uint32_t){0}));
    syn_buffer_append_string(out_transcript, error.text);
    syn_framer_free(&framer);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    syn_text input = {(const char *)bytes, (uint32_t)count};
    syn_buffer whole = {0};
    syn_buffer cut = {0};
    transcribe(input, input.length, &whole);
    transcribe(input, 1, &cut);
    require(syn_text_equal(syn_buffer_text(&whole), syn_buffer_text(&cut)));
    syn_buffer_free(&whole);
    syn_buffer_free(&cut);
    return 0;
}
