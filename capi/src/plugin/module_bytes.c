#include "plugin/module_bytes.h"

enum { BLANK_BYTES = 5, MAX_PREPARED_BYTES = 32 << 20, MAX_NAME_SHOWN = 48 };

static void add_letter(syn_rewriter *self, char letter) {
    if (self->fault_length < sizeof self->fault) {
        self->fault[self->fault_length++] = letter;
    }
}

void syn_fault_add(syn_rewriter *self, const char *text) {
    for (; *text; text++) {
        add_letter(self, *text);
    }
}

void syn_fault_add_number(syn_rewriter *self, uint32_t number) {
    uint32_t unit = 1;
    while (number / unit >= 10) {
        unit *= 10;
    }
    for (; unit > 0; unit /= 10) {
        add_letter(self, (char)('0' + number / unit % 10));
    }
}

void syn_fault_add_name(syn_rewriter *self, const uint8_t *name, uint32_t length) {
    add_letter(self, '"');
    for (uint32_t index = 0; index < length && index < MAX_NAME_SHOWN; index++) {
        add_letter(self, (char)(name[index] >= ' ' && name[index] <= '~' ? name[index] : '?'));
    }
    add_letter(self, '"');
}

bool syn_refuse_module(syn_rewriter *self, const char *text) {
    bool is_first = syn_rewriter_is_sound(self);
    syn_fault_add(self, is_first ? text : "");
    return is_first;
}

void syn_refuse_damage(syn_rewriter *self) {
    if (syn_refuse_module(self, "its module is damaged, at byte ")) {
        syn_fault_add_number(self, self->at);
    }
}

void syn_refuse_feature(syn_rewriter *self, const char *feature) {
    if (syn_refuse_module(self, "its module has ")) {
        syn_fault_add(self, feature);
        syn_fault_add(self, " that plug-ins may not use, at byte ");
        syn_fault_add_number(self, self->at);
    }
}

const uint8_t *syn_take_bytes(syn_rewriter *self, uint32_t count) {
    const uint8_t *first = self->bytes + self->at;
    if (count > self->end - self->at) {
        syn_refuse_damage(self);
    }
    self->at += syn_rewriter_is_sound(self) ? count : 0;
    return first;
}

uint8_t syn_take_byte(syn_rewriter *self) {
    const uint8_t *byte = syn_take_bytes(self, 1);
    return syn_rewriter_is_sound(self) ? *byte : 0;
}

uint32_t syn_take_index(syn_rewriter *self) {
    uint32_t number = 0;
    for (uint32_t shift = 0;; shift += 7) {
        uint8_t byte = syn_take_byte(self);
        if (shift == 28 && byte > 0x0F) {
            syn_refuse_damage(self);
        }
        number |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80 || !syn_rewriter_is_sound(self)) {
            return syn_rewriter_is_sound(self) ? number : 0;
        }
    }
}

bool syn_take_signed(syn_rewriter *self) {
    uint8_t byte = syn_take_byte(self);
    while (byte >= 0x80) {
        byte = syn_take_byte(self);
    }
    return byte >= 0x40;
}

uint8_t syn_take_value_type(syn_rewriter *self) {
    uint8_t type = syn_take_byte(self);
    if (type < SYN_WASM_V128 || type > SYN_WASM_I32) {
        syn_refuse_feature(self, "a type");
    }
    return type;
}

void syn_put_byte(syn_rewriter *self, uint8_t byte) {
    if (self->length == MAX_PREPARED_BYTES) {
        syn_refuse_module(self, "its module would pass 32 MiB with fuel added");
        return;
    }
    if (self->length < self->capacity) {
        self->out[self->length] = byte;
    }
    self->length++;
}

void syn_put_bytes(syn_rewriter *self, const void *bytes, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        syn_put_byte(self, ((const uint8_t *)bytes)[index]);
    }
}

void syn_put_index(syn_rewriter *self, uint32_t number) {
    for (; number >= 0x80; number >>= 7) {
        syn_put_byte(self, (uint8_t)(number | 0x80));
    }
    syn_put_byte(self, (uint8_t)number);
}

void syn_put_taken(syn_rewriter *self, uint32_t from) {
    syn_put_bytes(self, self->bytes + from, self->at - from);
}

uint32_t syn_put_blank(syn_rewriter *self) {
    uint32_t place = self->length;
    syn_put_bytes(self, (const uint8_t[BLANK_BYTES]){0}, BLANK_BYTES);
    return place;
}

void syn_fill_blank(syn_rewriter *self, uint32_t place, uint32_t number) {
    for (uint32_t index = 0; index < BLANK_BYTES && place + index < self->capacity; index++) {
        uint8_t more = index + 1 < BLANK_BYTES ? 0x80 : 0;
        self->out[place + index] = (uint8_t)((number >> 7 * index & 0x7F) | more);
    }
}

void syn_fill_length(syn_rewriter *self, uint32_t place) {
    syn_fill_blank(self, place, self->length - place - BLANK_BYTES);
}
