/* The methods of components whose edits merge with other peers'. Converting an argument may run the
 * script, so none holds a row. */
#include <math.h>

#include "script/api.h"
#include "syntity/property.h"
#include "world/merge.h"

typedef struct target {
    syn_component component;
    uint32_t key;
} target;

static target this_property(duk_context *context) {
    syn_ref component = syn_this_component(context);
    syn_component handle = syn_ref_handle(component);
    return (target){handle, syn_require_property(context, 0, component.pool->type)->key};
}

static duk_ret_t increment(duk_context *context) {
    syn_script *script = syn_script_of(context);
    target place = this_property(context);
    if (!duk_is_number(context, 1)) {
        syn_throw(context, SYN_ERR_TYPE, "the amount must be a number");
    }
    syn_check(context, syn_increment_as(script->world, &script->author, place.component, place.key,
                                        duk_get_number(context, 1)));
    return 0;
}

/* 0 if it is no list. */
static uint32_t list_bytes(syn_world *world, target place) {
    syn_value list = {0};
    syn_get_property(world, place.component, place.key, &list);
    return syn_is_list_type(list.type) ? list.as.text.length : 0;
}

static duk_ret_t append(duk_context *context) {
    syn_script *script = syn_script_of(context);
    target place = this_property(context);
    syn_value item = syn_convert_value(context, 1, SYN_VALUE_STRING);
    uint32_t most = item.type == SYN_VALUE_STRING ? item.as.text.length + 1 : sizeof item.as;
    syn_quota_allow_text(context, place.component, place.key,
                         list_bytes(script->world, place) + most);
    syn_check(context, syn_append_item_as(script->world, &script->author, place.component,
                                          place.key, &item));
    syn_quota_note_text(script, place.component, place.key, list_bytes(script->world, place));
    return 0;
}

static duk_ret_t remove_at(duk_context *context) {
    syn_script *script = syn_script_of(context);
    target place = this_property(context);
    double index = duk_get_number(context, 1);
    if (index != floor(index) || fabs(index) > UINT32_MAX) {
        syn_throw(context, SYN_ERR_TYPE, "the index must be a whole number of 32 bits");
    }
    syn_check(context, syn_remove_item_as(script->world, &script->author, place.component,
                                          place.key, (int64_t)index));
    syn_quota_note_text(script, place.component, place.key, list_bytes(script->world, place));
    return 0;
}

static duk_ret_t require(duk_context *context) {
    syn_script *script = syn_script_of(context);
    target place = this_property(context);
    syn_check(context,
              syn_component_require_as(script->world, &script->author, place.component, place.key));
    return 0;
}

const syn_member syn_component_merge_members[] = {
    {"increment", increment, 2},
    {"append", append, 2},
    {"removeAt", remove_at, 2},
    {"require", require, 1},
    {NULL},
};
