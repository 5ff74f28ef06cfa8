/* Changes to component types and interfaces. */
#include <inttypes.h>

#include "base/text.h"
#include "diff/changes.h"
#include "schema/stubs.h"
#include "schema/validate.h"

static const syn_diff_rule type_added = {"type_added", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule type_retired = {"type_retired", SYN_DIFF_SAFE,
                                           "only scripts and code that still use it", NULL};

static const syn_diff_rule type_removed = {
    "type_removed", SYN_DIFF_RISKY,
    "scripts and code that use it, and whoever next takes the typeId, unaware of the old data",
    "leave a reserved stub in its place"};

static const syn_diff_rule type_moved = {
    "type_moved", SYN_DIFF_BREAKING,
    "spaces, scenes and old clients, whose components new clients no longer recognise",
    "restore the typeId. To start afresh, leave a reserved stub at the old one"};

static const char hurt_by_reuse[] =
    "spaces, scenes and old clients, which take one component's data for the other's";

static const syn_diff_rule type_reused = {
    "type_reused", SYN_DIFF_BREAKING, hurt_by_reuse,
    "restore it or leave a reserved stub, and give the new component an unused typeId"};

static const syn_diff_rule type_reused_or_renamed = {
    "type_reused", SYN_DIFF_BREAKING, hurt_by_reuse,
    "if it was only renamed, list the old name in \"formerNames\". Otherwise give the new "
    "component an unused typeId"};

static const syn_diff_rule id_added = {"id_added", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule id_removed = {
    "id_removed", SYN_DIFF_RISKY, "scripts and code that find the type by its id", "keep it"};

static const syn_diff_rule id_changed = {
    "id_changed", SYN_DIFF_BREAKING,
    "new clients, which lose the type in every space that has recorded the old id",
    "restore the id, and give a different component an unused typeId"};

static const syn_diff_rule replication_changed = {
    "replication_changed", SYN_DIFF_RISKY,
    "old and new clients, which no longer see the same instances",
    "add a new type, or update all clients at once"};

static const syn_diff_rule interface_added = {"interface_added", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule interface_removed = {"interface_removed", SYN_DIFF_RISKY,
                                                "queries, scripts and code that name the interface",
                                                "keep it until nothing names it"};

static const syn_diff_rule interface_changed = {
    "interface_changed", SYN_DIFF_RISKY,
    "code that uses the interface, and other documents that implement or repeat it",
    "declare a new interface, and implement both"};

typedef struct comparison {
    syn_diff_changes *changes;
    const syn_engine *before;
    const syn_engine *after;
} comparison;

static syn_diff_place place_of(const syn_type *type) {
    return (syn_diff_place){.type = type, .type_id = type->type_id};
}

/* The type of the same kind and name in another engine. A former name is free to take. */
static const syn_type *namesake(const syn_engine *engine, const syn_type *type) {
    const syn_type *found = syn_schema_type_named(engine, type->name);
    bool is_current =
        found && (syn_text_equal(found->name, type->name) || syn_text_equal(found->id, type->name));
    return is_current && !syn_yields_name(found, type->name) &&
                   found->is_interface == type->is_interface
               ? found
               : NULL;
}

static bool shares_a_property(const syn_type *before, const syn_type *after) {
    for (uint32_t index = 0; index < before->property_count; index++) {
        const syn_property *old = &before->properties[index];
        const syn_property *now = syn_schema_property(after, old->key);
        if (now && now->type == old->type &&
            (syn_text_equal(now->name, old->name) ||
             syn_has_former_name(now->former_names, old->name))) {
            return true;
        }
    }
    return before->property_count == 0;
}

/* A new name is taken for a new meaning if either name is also found under another typeId, or if
 * nothing else of the type has stayed and neither lists the other as a former name. */
bool syn_diff_is_another_type(const syn_engine *before, const syn_engine *after,
                              const syn_type *old, const syn_type *now) {
    if (syn_text_equal(old->name, now->name) ||
        (old->id.length > 0 && syn_text_equal(old->id, now->id))) {
        return false;
    }
    bool is_renamed = syn_has_former_name(now->former_names, old->name) ||
                      syn_has_former_name(old->former_names, now->name) ||
                      shares_a_property(old, now);
    return namesake(after, old) || namesake(before, now) || !is_renamed;
}

static bool implements(const syn_type *type, syn_text name) {
    for (uint32_t index = 0; index < type->interface_count; index++) {
        if (syn_text_equal(type->interfaces[index]->name, name)) {
            return true;
        }
    }
    return false;
}

static void compare_implements(syn_diff_changes *changes, const syn_type *before,
                               const syn_type *after) {
    for (uint32_t index = 0; index < before->interface_count; index++) {
        syn_text name = before->interfaces[index]->name;
        if (!implements(after, name)) {
            syn_diff_note(changes, &interface_removed, place_of(after), "no longer implements %s",
                          syn_quote(name).text);
        }
    }
    for (uint32_t index = 0; index < after->interface_count; index++) {
        syn_text name = after->interfaces[index]->name;
        if (!implements(before, name)) {
            syn_diff_note(changes, &interface_added, place_of(after), "now implements %s",
                          syn_quote(name).text);
        }
    }
}

static void compare_notes(syn_diff_changes *changes, const syn_type *before,
                          const syn_type *after) {
    if (!syn_text_equal(before->description, after->description) ||
        !syn_diff_same_extras(before->extras, after->extras)) {
        syn_diff_note(changes, &syn_diff_notes_changed, place_of(after), "its notes changed");
    }
}

static void compare_versions(syn_diff_changes *changes, const syn_type *before,
                             const syn_type *after) {
    syn_diff_place place = place_of(after);
    if (!after->built_in) {
        syn_diff_compare_names(changes, place, before->name, after->name);
    }
    if (!syn_text_equal(before->id, after->id)) {
        const syn_diff_rule *rule = before->id.length == 0  ? &id_added
                                    : after->id.length == 0 ? &id_removed
                                                            : &id_changed;
        syn_diff_note(changes, rule, place, "its id changed from %s to %s",
                      syn_quote(before->id).text, syn_quote(after->id).text);
    }
    syn_diff_compare_scriptable(changes, place, before->scriptable, after->scriptable);
    if (before->replicate != after->replicate) {
        syn_diff_note(changes, &replication_changed, place, "%s replicated",
                      after->replicate ? "now" : "no longer");
    }
    syn_diff_compare_access(changes, place, syn_type_access(before), syn_type_access(after));
    compare_implements(changes, before, after);
    compare_notes(changes, before, after);
    syn_diff_compare_properties(changes, before, after);
}

/* A new space has no data of a retired type, so a stub loses nothing by leaving a rule out. */
static void compare_with_stub(const comparison *self, syn_diff_place place) {
    syn_access_rules before = syn_schema_access(self->before, place.type_id);
    syn_access_rules after = syn_schema_access(self->after, place.type_id);
    syn_diff_compare_access(self->changes, place, before, syn_inherit_access(after, before));
}

static void follow_old_type(const comparison *self, const syn_type *before) {
    const syn_type *after = syn_schema_type(self->after, before->type_id);
    const syn_type *moved = namesake(self->after, before);
    syn_diff_place place = place_of(before);
    if (after && syn_diff_is_another_type(self->before, self->after, before, after)) {
        bool has_namesake = moved || namesake(self->before, after);
        syn_diff_note(self->changes, has_namesake ? &type_reused : &type_reused_or_renamed, place,
                      "its typeId now means %s", syn_quote(after->name).text);
    } else if (after) {
        compare_versions(self->changes, before, after);
    } else if (syn_schema_reserves_type(self->after, before->type_id)) {
        syn_diff_note(self->changes, &type_retired, place, "replaced by a stub");
        compare_with_stub(self, place);
    } else if (moved) {
        syn_diff_note(self->changes, &type_moved, place, "moved to typeId %" PRIu64,
                      moved->type_id);
    } else {
        syn_diff_note(self->changes, &type_removed, place,
                      "removed without the stub {\"typeId\": %" PRIu64 ", \"reserved\": true}",
                      before->type_id);
    }
}

static void follow_new_type(const comparison *self, const syn_type *after) {
    if (syn_schema_reserves_type(self->before, after->type_id)) {
        syn_diff_note(self->changes, &syn_diff_stub_reused, place_of(after),
                      "takes a reserved typeId");
    } else if (!syn_schema_type(self->before, after->type_id)) {
        syn_diff_note(self->changes, &type_added, place_of(after), "added");
    }
}

void syn_diff_compare_type(syn_diff_changes *changes, const syn_engine *before,
                           const syn_engine *after, const syn_type *type) {
    const comparison self = {changes, before, after};
    const syn_type *old = syn_schema_type(before, type->type_id);
    if (old) {
        follow_old_type(&self, old);
    }
    follow_new_type(&self, type);
}

/* Notes the stubs of `engine` for which `other` has nothing. */
static void note_lone_stubs(syn_diff_changes *changes, const syn_engine *engine,
                            const syn_engine *other, const syn_diff_rule *rule, const char *what) {
    for (uint32_t index = 0; index < engine->stub_count; index++) {
        syn_type_id type_id = engine->stubs[index].type_id;
        if (!syn_schema_reserves_type(other, type_id) && !syn_schema_type(other, type_id)) {
            syn_diff_note(changes, rule, (syn_diff_place){.type_id = type_id}, "%s", what);
        }
    }
}

static void compare_interfaces(syn_diff_changes *changes, const syn_type *before,
                               const syn_type *after) {
    compare_notes(changes, before, after);
    syn_diff_place place = place_of(after);
    for (uint32_t index = 0; index < before->property_count; index++) {
        const syn_property *old = place.property = &before->properties[index];
        const syn_property *now = syn_schema_property_named(after, old->name);
        if (!now) {
            syn_diff_note(changes, &interface_changed, place, "removed");
        } else if (now->type != old->type) {
            syn_diff_note(changes, &interface_changed, place, "its type changed from %s to %s",
                          syn_type_word(old->type), syn_type_word(now->type));
        } else if (!syn_text_equal(now->description, old->description)) {
            syn_diff_note(changes, &syn_diff_notes_changed, place, "its notes changed");
        }
    }
    for (uint32_t index = 0; index < after->property_count; index++) {
        place.property = &after->properties[index];
        if (!syn_schema_property_named(before, place.property->name)) {
            syn_diff_note(changes, &interface_changed, place, "added");
        }
    }
}

void syn_diff_compare(syn_diff_changes *changes, const syn_engine *before,
                      const syn_engine *after) {
    const comparison self = {changes, before, after};
    for (uint32_t index = 0; index < before->type_count; index++) {
        const syn_type *type = &before->types[index];
        const syn_type *same = namesake(after, type);
        if (!type->is_interface) {
            follow_old_type(&self, type);
        } else if (same) {
            compare_interfaces(changes, type, same);
        } else {
            syn_diff_note(changes, &interface_removed, place_of(type), "removed");
        }
    }
    for (uint32_t index = 0; index < after->type_count; index++) {
        const syn_type *type = &after->types[index];
        if (!type->is_interface) {
            follow_new_type(&self, type);
        } else if (!namesake(before, type)) {
            syn_diff_note(changes, &interface_added, place_of(type), "added");
        }
    }
    for (const syn_stub *stub = before->stubs; stub < before->stubs + before->stub_count; stub++) {
        if (syn_schema_reserves_type(after, stub->type_id)) {
            compare_with_stub(&self, (syn_diff_place){.type_id = stub->type_id});
        }
    }
    note_lone_stubs(changes, before, after, &syn_diff_stub_removed, "its stub was removed");
    note_lone_stubs(changes, after, before, &syn_diff_stub_added, "now reserved");
}
