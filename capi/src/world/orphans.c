#include "world/orphans.h"

#include "world/pose.h"
#include "world/store.h"

/* What the journal says of an entity's place before the destroying, and what follows from it. */
typedef enum fact { FORMER_PARENT, FORMER_POSE, GLOBAL_POSE } fact;

typedef struct survey {
    syn_world *world;
    const syn_author *author;
    syn_table facts; /* By slot and fact. */
    SYN_ARRAY(syn_affine) globals;
    SYN_ARRAY(uint32_t) path;
} survey;

static bool is_unlinking(const syn_entry *entry) {
    return entry->kind == SYN_ENTRY_PARENT && (entry->flags & SYN_ENTRY_IMPLIED);
}

static bool may_be_orphan(const syn_world *world, const syn_entry *entry, uint32_t kinds) {
    const syn_entities *entities = &world->entities;
    if (!is_unlinking(entry) || !syn_slot_visible(entities, entry->entity) ||
        syn_slot_links(entities, entry->entity).parent) {
        return false;
    }
    bool is_local = syn_slot_lifetime(entities, entry->entity) == SYN_LIFETIME_LOCAL;
    /* A pose that does not replicate is each world's own to write. */
    const syn_pool *pool = syn_pose_component(world, entry->entity).pool;
    return is_local ? kinds & SYN_LOCAL_ORPHANS
                    : (kinds & SYN_SHARED_ORPHANS) && (!pool || pool->replicate);
}

static bool note(survey *self, const syn_entry *entry) {
    const syn_world *world = self->world;
    syn_table *facts = &self->facts;
    if (is_unlinking(entry)) {
        return syn_table_put(facts, entry->entity, FORMER_PARENT, entry->before.parent);
    }
    bool of_pose = syn_entry_has_component(entry) && world->pools.items[entry->pool]->is_pose;
    bool is_implied = entry->flags & SYN_ENTRY_IMPLIED;
    bool is_back =
        entry->kind == SYN_ENTRY_CREATE && syn_slot_visible(&world->entities, entry->entity);
    /* Whoever has since given it a parent or a pose has placed it. */
    if (is_back || entry->kind == SYN_ENTRY_PARENT || (of_pose && !is_implied)) {
        syn_table_remove(facts, entry->entity, FORMER_PARENT);
    }
    if (is_back) {
        syn_table_remove(facts, entry->entity, FORMER_POSE);
    }
    /* A destroy removes components in their order, and they keep their values while hidden. */
    bool is_first_pose = of_pose && is_implied && entry->kind == SYN_ENTRY_REMOVE &&
                         !syn_table_find(facts, entry->entity, FORMER_POSE);
    return !is_first_pose || syn_table_put(facts, entry->entity, FORMER_POSE,
                                           (uint64_t)entry->pool << 32 | entry->row);
}

static uint32_t former_parent(const survey *self, uint32_t entity) {
    const uint64_t *parent = syn_table_find(&self->facts, entity, FORMER_PARENT);
    return parent ? (uint32_t)*parent : syn_slot_links(&self->world->entities, entity).parent;
}

static syn_affine former_local(const survey *self, uint32_t entity) {
    const uint64_t *pose = syn_table_find(&self->facts, entity, FORMER_POSE);
    return syn_affine_of(pose ? (syn_ref){self->world->pools.items[*pose >> 32], (uint32_t)*pose}
                              : syn_pose_component(self->world, entity));
}

/* Keeps the pose of each ancestor too, so that many orphans below a deep chain climb it once. */
static bool find_global(survey *self, uint32_t entity) {
    const uint64_t *known = NULL;
    for (; entity && !(known = syn_table_find(&self->facts, entity, GLOBAL_POSE));
         entity = former_parent(self, entity)) {
        /* Links of before and after an edit can form a cycle, which then ends at this identity. */
        if (!SYN_PUSH(self->path, entity) || !syn_table_put(&self->facts, entity, GLOBAL_POSE, 0)) {
            return false;
        }
    }
    syn_affine global = self->globals.items[entity ? *known : 0];
    while (self->path.count > 0) {
        entity = self->path.items[--self->path.count];
        syn_affine local = former_local(self, entity);
        global = syn_affine_compose(&global, &local);
        *syn_table_find(&self->facts, entity, GLOBAL_POSE) = self->globals.count;
        if (!SYN_PUSH(self->globals, global)) {
            return false;
        }
    }
    return true;
}

static syn_status place(survey *self, uint32_t entity) {
    if (!syn_table_find(&self->facts, entity, FORMER_PARENT)) {
        return SYN_OK;
    }
    if (!find_global(self, entity)) {
        return syn_fail_memory(self->world);
    }
    syn_pose pose =
        syn_affine_pose(&self->globals.items[*syn_table_find(&self->facts, entity, GLOBAL_POSE)]);
    return syn_edit_pose(self->world, self->author, entity, &pose);
}

static syn_status place_all(survey *self, uint32_t first, uint32_t kinds) {
    const syn_journal *journal = &self->world->journal;
    uint32_t end = journal->entries.count;
    bool noted = SYN_PUSH(self->globals, syn_affine_identity);
    for (uint32_t index = first; noted && index < end; index++) {
        noted = note(self, &journal->entries.items[index]);
    }
    if (!noted) {
        return syn_fail_memory(self->world);
    }
    for (uint32_t index = first; index < end; index++) {
        const syn_entry *entry = &journal->entries.items[index];
        SYN_TRY(may_be_orphan(self->world, entry, kinds) ? place(self, entry->entity) : SYN_OK);
    }
    return SYN_OK;
}

syn_status syn_place_orphans(syn_world *world, const syn_author *author, uint32_t first,
                             uint32_t kinds) {
    SYN_ASSERT(world->journal.depth > 0);
    if (!syn_journal_has(&world->journal, SYN_ENTRY_DESTROY)) {
        return SYN_OK;
    }
    bool has_orphan = false;
    for (uint32_t index = first; !has_orphan && index < world->journal.entries.count; index++) {
        has_orphan = may_be_orphan(world, &world->journal.entries.items[index], kinds);
    }
    if (!has_orphan) {
        return SYN_OK;
    }
    survey self = {.world = world, .author = author};
    syn_status status = place_all(&self, first, kinds);
    syn_table_free(&self.facts);
    syn_free(self.globals.items);
    syn_free(self.path.items);
    return status;
}
