#include "world/world.h"

const syn_author syn_host = {.origin = SYN_ORIGIN_LOCAL};

void syn_extend(syn_world *world, const syn_extension_type *type, void *self) {
    syn_extensions *extensions = &world->extensions;
    SYN_ASSERT(extensions->count < SYN_COUNT_OF(extensions->items));
    SYN_ASSERT(!syn_find_extension(extensions, type));
    extensions->items[extensions->count++] = (syn_extension){.type = type, .self = self};
}

void syn_set_guard(syn_world *world, const syn_extension_type *type, syn_guard guard) {
    for (uint32_t index = 0; index < world->extensions.count; index++) {
        syn_extension *extension = &world->extensions.items[index];
        if (extension->type == type) {
            extension->guard = guard;
            world->extensions.guarding &= ~(1U << index);
            world->extensions.guarding |= guard ? 1U << index : 0;
        }
    }
    syn_revoke_permits(&world->extensions);
    world->guarded = world->extensions.guarding != 0;
}

void syn_set_recorder(syn_world *world, syn_recorder recorder) {
    world->extensions.recorder = recorder;
    syn_revoke_permits(&world->extensions);
    syn_world_refresh(world);
}

void syn_set_observer(syn_world *world, syn_observer observer) {
    world->extensions.observer = observer;
    syn_revoke_permits(&world->extensions);
    syn_world_refresh(world);
}

void syn_extensions_free(syn_extensions *extensions) {
    for (; extensions->count > 0; extensions->count--) {
        const syn_extension *newest = &extensions->items[extensions->count - 1];
        if (newest->type->destroy) {
            newest->type->destroy(newest->self);
        }
    }
}

void syn_pass_on_message(const syn_extensions *extensions, const syn_event *event) {
    for (uint32_t index = 0; index < extensions->count; index++) {
        if (extensions->items[index].type->message) {
            extensions->items[index].type->message(extensions->items[index].self, event);
        }
    }
}
