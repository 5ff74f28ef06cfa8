#include "scene/overrides.h"

#include "world/calls.h"
#include "world/property.h"

static syn_status write_override(syn_world *world, const syn_author *author, syn_entity root,
                                 const syn_override *override) {
    syn_component component = 0;
    uint32_t key = 0;
    SYN_TRY(syn_entity_find_property(world, root, override->path.data, override->path.length,
                                     &component, &key));
    const syn_value *value = &override->value;
    if (value->type != SYN_VALUE_NONE) {
        return syn_set_property_as(world, author, component, key, value);
    }
    return value->as.text.length > 0
               ? syn_refuse_value(world, component, key, value->as.text.data, value->as.text.length)
               : syn_set_number_as(world, author, component, key, override->number);
}

syn_status syn_overrides_write(syn_world *world, const syn_author *author, syn_entity root,
                               const syn_overrides *overrides) {
    if (overrides->root_name) {
        SYN_TRY(syn_entity_set_name_as(world, author, root, *overrides->root_name));
    }
    for (uint32_t index = 0; index < overrides->count; index++) {
        syn_text path = overrides->items[index].path;
        syn_status status = write_override(world, author, root, &overrides->items[index]);
        if (status != SYN_OK) {
            syn_error cause = world->error;
            return path.data ? syn_fail(world, status, "%s (in the override %s)", cause.text,
                                        syn_quote(path).text)
                             : status;
        }
    }
    return SYN_OK;
}
