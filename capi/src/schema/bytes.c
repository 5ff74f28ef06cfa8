/* The text form of a `bytes` value: base64, as in section 4 of RFC 4648. */
#include <stdio.h>

#include "base/base64.h"
#include "schema/literal.h"
#include "schema/value_types.h"

static syn_status decode_bytes(syn_literal *literal, syn_value_type type, syn_error *error) {
    if (!syn_literal_join(literal)) {
        return syn_literal_check_shape(literal, type, error);
    }
    if (!literal->bytes.failed && !syn_base64_decode(&literal->bytes)) {
        return syn_error_set(error, SYN_ERR_TYPE, "this is not base64; write %s",
                             syn_descriptor_of(type)->phrase);
    }
    return SYN_OK;
}

static void put_base64(syn_json_writer *writer, syn_text bytes) {
    syn_json_put_raw(writer, syn_text_of("\""));
    syn_base64_append(writer->buffer, bytes);
    syn_buffer_append_byte(writer->buffer, '"');
}

static void put_bytes(syn_json_writer *writer, const syn_value *value) {
    syn_json_put_spelt(writer, value->as.text, SYN_JSON_MAX_STRING_BYTES / 4 * 3, put_base64);
}

static syn_quoted describe_bytes(const syn_value *value) {
    syn_quoted quoted;
    (void)snprintf(quoted.text, sizeof quoted.text, "a value of %u %s", value->as.text.length,
                   value->as.text.length == 1 ? "byte" : "bytes");
    return quoted;
}

const syn_blob_functions syn_bytes_functions = {
    .decode = decode_bytes, .put = put_bytes, .describe = describe_bytes};
