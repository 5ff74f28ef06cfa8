/* Property values, from and to the form that scenarios give them. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "scenario.h"

static double number_of(const cJSON *json) {
    return cJSON_IsString(json) ? strtod(json->valuestring, NULL) : json->valuedouble;
}

/* Encodes a lone surrogate like any other code point, which is the mistake that a C caller makes.
 */
static void append_code_point(syn_buffer *text, uint32_t point) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int continuations = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(leads[continuations] | point >> (6 * continuations))};
    for (int index = 1; index <= continuations; index++) {
        bytes[index] = (uint8_t)(0x80 | (point >> (6 * (continuations - index)) & 0x3F));
    }
    syn_buffer_append(text, bytes, continuations + 1);
}

static void append_text(syn_buffer *text, const cJSON *json) {
    if (cJSON_IsString(json)) {
        syn_buffer_append(text, json->valuestring, strlen(json->valuestring));
    }
    for (const cJSON *unit = json->child; unit; unit = unit->next) {
        uint32_t point = unit->valueint;
        if ((point & 0xFC00) == 0xD800 && unit->next && (unit->next->valueint & 0xFC00) == 0xDC00) {
            unit = unit->next;
            point = 0x10000 + ((point & 0x3FF) << 10) + (unit->valueint & 0x3FF);
        }
        append_code_point(text, point);
    }
}

static syn_status write_string(syn_world *world, syn_component component, uint32_t key,
                               const cJSON *json) {
    syn_buffer text = {0};
    append_text(&text, json);
    syn_status status =
        syn_set_string(world, component, key, (const char *)text.data, syn_short_length(&text));
    syn_buffer_free(&text);
    return status;
}

static syn_status write_map(syn_world *world, syn_component component, uint32_t key,
                            const cJSON *pairs) {
    syn_buffer packed = {0};
    for (const cJSON *pair = pairs->child; pair; pair = pair->next) {
        for (const cJSON *text = pair->child; text; text = text->next) {
            append_text(&packed, text);
            append_code_point(&packed, 0);
        }
    }
    syn_status status = syn_set_map(world, component, key, (const char *)packed.data,
                                    syn_short_length(&packed), cJSON_GetArraySize(pairs));
    syn_buffer_free(&packed);
    return status;
}

static syn_status write_vector(syn_world *world, syn_component component, uint32_t key,
                               const cJSON *json) {
    float lanes[4];
    uint32_t count = 0;
    for (const cJSON *lane = json->child; lane && count < 4; lane = lane->next) {
        lanes[count++] = (float)number_of(lane);
    }
    return syn_set_vector(world, component, key, lanes, count);
}

syn_status write_value(syn_world *world, syn_component component, uint32_t key,
                       const cJSON *value) {
    const cJSON *content = value->child;
    if (member(value, "bool")) {
        return syn_set_bool(world, component, key, cJSON_IsTrue(content));
    }
    if (member(value, "int")) {
        return syn_set_int(world, component, key, strtoll(content->valuestring, NULL, 10));
    }
    if (member(value, "float")) {
        return syn_set_number(world, component, key, number_of(content));
    }
    if (member(value, "string")) {
        return write_string(world, component, key, content);
    }
    if (member(value, "vector")) {
        return write_vector(world, component, key, content);
    }
    return write_map(world, component, key, content);
}

static cJSON *describe_map(const syn_value *map) {
    cJSON *pairs = cJSON_CreateArray();
    uint32_t cursor = 0;
    syn_text key;
    syn_text text;
    while (syn_map_next(map, &cursor, &key, &text) == SYN_OK) {
        const char *pair[] = {key.data, text.data};
        cJSON_AddItemToArray(pairs, cJSON_CreateStringArray(pair, 2));
    }
    return pairs;
}

cJSON *describe_value(const syn_value *value) {
    cJSON *json = cJSON_CreateObject();
    char digits[24];
    switch (value->type) {
    case SYN_VALUE_BOOL:
        cJSON_AddBoolToObject(json, "bool", value->as.boolean);
        break;
    case SYN_VALUE_INT:
        snprintf(digits, sizeof digits, "%" PRId64, value->as.integer);
        cJSON_AddStringToObject(json, "int", digits);
        break;
    case SYN_VALUE_FLOAT:
        cJSON_AddNumberToObject(json, "float", value->as.number);
        break;
    case SYN_VALUE_STRING:
        cJSON_AddStringToObject(json, "string", value->as.text.data);
        break;
    case SYN_VALUE_VEC2:
    case SYN_VALUE_VEC3:
    case SYN_VALUE_VEC4:
        cJSON_AddItemToObject(
            json, "vector",
            cJSON_CreateFloatArray(value->as.vector, (int)value->type - SYN_VALUE_VEC2 + 2));
        break;
    case SYN_VALUE_MAP:
        cJSON_AddItemToObject(json, "map", describe_map(value));
        break;
    default:
        break;
    }
    return json;
}
