#include "assets/media_type.h"

#include "base/text.h"

/* There is no comma, since a browser takes the last of several types. */
static bool take_name(syn_text *text) {
    uint32_t length = 0;
    for (; length < text->length; length++) {
        int letter = syn_ascii_lower(text->data[length]);
        if (!(letter >= 'a' && letter <= 'z') && !(letter >= '0' && letter <= '9') &&
            !(letter && strchr("!#$&^_.+-", letter))) {
            break;
        }
    }
    *text = (syn_text){text->data + length, text->length - length};
    return length > 0;
}

static bool is_well_formed(syn_text text) {
    bool is_good = take_name(&text) && syn_take_prefix(&text, "/") && take_name(&text);
    while (is_good && (syn_take_prefix(&text, "; ") || syn_take_prefix(&text, ";"))) {
        is_good = take_name(&text) && syn_take_prefix(&text, "=") && take_name(&text);
    }
    return is_good && text.length == 0;
}

bool syn_media_type_parse(syn_text text, syn_media_type *out_type) {
    if (text.length > SYN_MAX_MEDIA_TYPE_BYTES || !is_well_formed(text)) {
        *out_type = (syn_media_type){SYN_UNKNOWN_MEDIA_TYPE};
        return text.length == 0;
    }
    *out_type = (syn_media_type){{0}};
    memcpy(out_type->text, text.data, text.length);
    return true;
}

/* SVG is among them: as an image it runs nothing, and as a page it meets the download's sandbox. */
const char *syn_media_type_to_serve(const syn_media_type *type) {
    static const char *const families[] = {"image/", "audio/", "video/", "model/", "font/"};
    static const char *const others[] = {"application/json", "text/plain"};
    for (size_t index = 0; index < SYN_COUNT_OF(families); index++) {
        syn_text rest = syn_text_of(type->text);
        if (syn_take_prefix(&rest, families[index])) {
            return type->text;
        }
    }
    for (size_t index = 0; index < SYN_COUNT_OF(others); index++) {
        syn_text rest = syn_text_of(type->text);
        if (syn_take_prefix(&rest, others[index]) && (rest.length == 0 || rest.data[0] == ';')) {
            return type->text;
        }
    }
    return SYN_UNKNOWN_MEDIA_TYPE;
}
