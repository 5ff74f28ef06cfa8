#include "schema/coerce.h"

#include "schema/list.h"
#include "schema/validate.h"

#define MAX_EXACT_INTEGER 9007199254740991.0

static syn_status refuse(syn_value_type type, const char *prefix, const char *description,
                         syn_error *error) {
    return syn_error_set(error, SYN_ERR_TYPE, "%s%s is not of type %s", prefix, description,
                         syn_type_word(type));
}

SYN_NOINLINE static syn_status refuse_number(double number, const char *rule, syn_error *error) {
    return syn_error_set(error, SYN_ERR_VALUE, "%s %s", syn_describe_double(number).text, rule);
}

static bool is_number(const syn_value *value) {
    return value->type == SYN_VALUE_DOUBLE || value->type == SYN_VALUE_INT ||
           value->type == SYN_VALUE_FLOAT;
}

static double widen(const syn_value *number) {
    if (number->type == SYN_VALUE_INT) {
        return (double)number->as.integer;
    }
    return number->type == SYN_VALUE_FLOAT ? (double)number->as.number : number->as.real;
}

static float narrow(const syn_value *number) {
    return number->type == SYN_VALUE_INT ? (float)number->as.integer : syn_narrow(widen(number));
}

static syn_status to_int(syn_value *value, syn_error *error) {
    double number = value->as.real;
    if (!isfinite(number)) {
        return refuse_number(number, "is not a finite number", error);
    }
    if (number != floor(number)) {
        return refuse(SYN_VALUE_INT, "", syn_describe_double(number).text, error);
    }
    if (fabs(number) > MAX_EXACT_INTEGER) {
        return refuse_number(
            number, "may have been rounded, since it is past 2^53: give a 64-bit integer", error);
    }
    *value = (syn_value){.type = SYN_VALUE_INT, .as.integer = (int64_t)number};
    return SYN_OK;
}

static syn_status coerce_number(syn_value_type type, syn_value *value, syn_error *error) {
    double number = widen(value);
    if (type == SYN_VALUE_FLOAT) {
        *value = (syn_value){.type = type, .as.number = narrow(value)};
        return isinf(value->as.number) && isfinite(number)
                   ? refuse_number(number, "is too large for a 32-bit float", error)
                   : SYN_OK;
    }
    if (type == SYN_VALUE_DOUBLE) {
        *value = (syn_value){.type = type, .as.real = number};
        return SYN_OK;
    }
    if (value->type != SYN_VALUE_DOUBLE) {
        return SYN_OK;
    }
    return type == SYN_VALUE_INT ? to_int(value, error)
                                 : refuse(type, "", syn_describe_double(number).text, error);
}

static syn_quoted describe_item(const syn_value *item) {
    if (item->type == SYN_VALUE_ITEMS) {
        return (syn_quoted){"a list"};
    }
    bool is_described = item->type == SYN_VALUE_NONE && item->as.text.data;
    return is_described ? syn_escape(item->as.text) : syn_describe_value(item);
}

/* Makes the vector that has as many lanes as there are items, whatever `type` is. */
static syn_status to_vector(syn_value_type type, syn_value *value, syn_error *error) {
    syn_value vector = {.type = syn_vector_type(value->count)};
    for (uint32_t lane = 0; lane < value->count; lane++) {
        const syn_value *item = &value->as.items[lane];
        if (!is_number(item)) {
            return refuse(type, "a list that holds ", describe_item(item).text, error);
        }
        if (vector.type != SYN_VALUE_NONE) {
            vector.as.vector[lane] = narrow(item);
        }
    }
    if (vector.type == SYN_VALUE_NONE) {
        return refuse(type, "a list of length ", syn_number_from_int(value->count).text, error);
    }
    *value = vector;
    return SYN_OK;
}

static syn_status require_items(const syn_value *value, syn_error *error) {
    return value->as.items || value->count == 0
               ? SYN_OK
               : syn_error_set(error, SYN_ERR_ARGUMENT, "the items are NULL, but their count is %u",
                               value->count);
}

static syn_status coerce_one(syn_value_type type, syn_value *value, syn_error *error) {
    if (value->type == SYN_VALUE_ITEMS) {
        SYN_TRY(require_items(value, error));
        return to_vector(type, value, error);
    }
    if (value->type == SYN_VALUE_NONE && value->as.text.data && value->as.text.length > 0) {
        return refuse(type, "", describe_item(value).text, error);
    }
    return is_number(value) ? coerce_number(type, value, error) : SYN_OK;
}

static syn_status pack_item(syn_value_type type, syn_value item, syn_buffer *packed,
                            syn_error *error) {
    SYN_TRY(coerce_one(type, &item, error));
    SYN_TRY(syn_check_type(type, &item, error));
    syn_list_append(packed, &item);
    if (packed->length > SYN_MAX_VALUE_BYTES) {
        return syn_error_set(error, SYN_ERR_VALUE, "with it the list is over the limit of %d bytes",
                             SYN_MAX_VALUE_BYTES);
    }
    return SYN_OK;
}

syn_status syn_coerce(syn_value_type type, syn_value *value, syn_buffer *packed, syn_error *error) {
    if (value->type == SYN_VALUE_NONE) {
        return SYN_OK;
    }
    if (value->type != SYN_VALUE_ITEMS || !syn_is_list_type(type)) {
        return coerce_one(type, value, error);
    }
    SYN_TRY(require_items(value, error));
    for (uint32_t index = 0; index < value->count; index++) {
        syn_status status = pack_item(syn_item_type(type), value->as.items[index], packed, error);
        SYN_TRY(syn_at_item(error, index, status));
    }
    *value = (syn_value){.type = type, .count = value->count, .as.text = syn_buffer_text(packed)};
    return packed->failed ? syn_error_set(error, SYN_ERR_MEMORY, "out of memory") : SYN_OK;
}
