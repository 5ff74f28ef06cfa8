#include "wire/bytes.h"

#include "base/text.h"

enum { KEPT_CAPACITY = 1 << 16 };

uint64_t syn_read_long_number(syn_reader *reader) {
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        uint8_t byte = syn_read_byte(reader);
        if (reader->failed || (shift == 63 && byte > 1)) {
            break;
        }
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    syn_reader_fail(reader);
    return 0;
}

int64_t syn_read_signed(syn_reader *reader) {
    uint64_t number = syn_read_number(reader);
    return (int64_t)((number >> 1) ^ (0 - (number & 1)));
}

uint64_t syn_read_fixed(syn_reader *reader, uint32_t size) {
    if (reader->left < size) {
        syn_reader_fail(reader);
        return 0;
    }
    uint64_t number = 0;
    for (uint32_t index = 0; index < size; index++) {
        number |= (uint64_t)reader->at[index] << (8 * index);
    }
    reader->at += size;
    reader->left -= size;
    return number;
}

syn_id syn_read_id(syn_reader *reader) {
    uint64_t high = syn_read_fixed(reader, 8);
    return (syn_id){high, syn_read_fixed(reader, 8)};
}

syn_text syn_read_bytes(syn_reader *reader) {
    uint32_t length = syn_read_u32(reader);
    if (reader->failed || length > reader->left) {
        syn_reader_fail(reader);
        return (syn_text){"", 0};
    }
    syn_text text = {(const char *)reader->at, length};
    reader->at += length;
    reader->left -= length;
    return text;
}

void syn_read_sized(syn_reader *reader, uint32_t size, void *out_bytes) {
    syn_text bytes = syn_read_bytes(reader);
    if (bytes.length == size) {
        memcpy(out_bytes, bytes.data, size);
    } else {
        syn_reader_fail(reader);
    }
}

syn_text syn_read_utf8(syn_reader *reader, uint32_t most) {
    syn_text text = syn_read_bytes(reader);
    uint32_t offset = 0;
    if (text.length > most || syn_text_fault(text, &offset)) {
        syn_reader_fail(reader);
        return (syn_text){"", 0};
    }
    return text;
}

syn_status syn_read_status(syn_reader *reader) {
    int32_t code = (int32_t)syn_read_at_most(reader, INT16_MAX);
    if (code == 0) {
        syn_reader_fail(reader);
        return SYN_ERR_PROTOCOL;
    }
    return (syn_status)-code;
}

bool syn_read_record(syn_reader *reader, uint8_t *out_kind, syn_reader *out_fields) {
    if (reader->left == 0) {
        return false;
    }
    *out_kind = syn_read_byte(reader);
    uint64_t length = syn_read_number(reader);
    if (length > reader->left) {
        syn_reader_fail(reader);
        length = 0;
    }
    *out_fields = syn_reader_of(reader->at, (size_t)length);
    reader->at += out_fields->left;
    reader->left -= out_fields->left;
    return !reader->failed;
}

void syn_write_signed(syn_buffer *out, int64_t number) {
    syn_write_number(out, ((uint64_t)number << 1) ^ (number < 0 ? UINT64_MAX : 0));
}

void syn_write_fixed(syn_buffer *out, uint64_t number, uint32_t size) {
    uint8_t bytes[8];
    for (uint32_t index = 0; index < size; index++) {
        bytes[index] = (uint8_t)(number >> (8 * index));
    }
    syn_buffer_append(out, bytes, size);
}

void syn_write_id(syn_buffer *out, syn_id id) {
    syn_write_fixed(out, id.high, 8);
    syn_write_fixed(out, id.low, 8);
}

void syn_write_text(syn_buffer *out, syn_text text) {
    syn_write_number(out, text.length);
    syn_buffer_append(out, text.data, text.length);
}

void syn_write_status(syn_buffer *out, syn_status status) {
    syn_write_number(out, (uint64_t) - (int64_t)status);
}

/* Most records are short, so one byte is left for the length, and the rest move if it takes more.
 */
size_t syn_record_begin(syn_buffer *out, syn_record_kind kind) {
    size_t start = out->length;
    syn_buffer_append(out, &(uint16_t){(uint16_t)kind}, 2);
    return start;
}

void syn_record_end(syn_buffer *out, size_t start) {
    if (out->failed) {
        return;
    }
    uint8_t spelt[SYN_MAX_NUMBER_BYTES];
    size_t length = out->length - start - 2;
    uint32_t size = syn_spell_number(length, spelt);
    if (size > 1) {
        if (!syn_buffer_reserve(out, size - 1)) {
            return;
        }
        memmove(out->data + start + 1 + size, out->data + start + 2, length);
        out->length += size - 1;
        memcpy(out->data + start + 2, spelt + 1, size - 1);
    }
    out->data[start + 1] = spelt[0];
}

void syn_buffer_recycle(syn_buffer *buffer) {
    if (buffer->capacity > KEPT_CAPACITY) {
        syn_buffer_free(buffer);
    }
    syn_buffer_clear(buffer);
}
