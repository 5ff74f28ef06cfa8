#include "world/permit.h"

void syn_seek_permit(syn_world *world, syn_column *column) {
    syn_extensions *extensions = &world->extensions;
    SYN_ASSERT(world->journal.depth == 0 && column->stride && column->property && !column->is_blob);
    if (extensions->listener.storing || extensions->observer.edited) {
        return;
    }
    for (uint32_t left = extensions->guarding; left; left &= left - 1) {
        const syn_extension *extension = &extensions->items[syn_lowest_bit(left)];
        if (!extension->type->allows_all(extension->self, column->changes.pool)) {
            return;
        }
    }
    const syn_recorder *recorder = &extensions->recorder;
    if (recorder->record) {
        if (!column->changes.pool->replicate) {
            return;
        }
        recorder->open_writes(recorder->self, &extensions->permit);
    }
    column->permit = syn_permit_stamp(world);
}
