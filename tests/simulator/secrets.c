/* Random access rules, and marked texts under them. A mark may reach the socket of a peer only if
 * that could read it at the end of some edit, or wrote it. */
#include <stdio.h>

#include "base/hash.h"
#include "client/state.h"
#include "simulator.h"
#include "space/state.h"
#include "world/calls.h"
#include "world/store.h"

enum { TEXT = 0, MARK_BYTES = 8 };
enum { MAY_KNOW, LAST_READERS, LAST_OWNER, LAST_RIGHTS };

static const struct {
    const char *token;
    syn_writer who;
} people[PEOPLE] = {
    {"admin 0 c", {.role = SYN_ROLE_ADMIN, .user = {"c", 1}}},
    {"write 0 a", {.role = SYN_ROLE_WRITE, .user = {"a", 1}}},
    {"write 0 b", {.role = SYN_ROLE_WRITE, .user = {"b", 1}}},
    {"write:red 0 a", {.role = SYN_ROLE_WRITE, .user = {"a", 1}, .groups = {"red", 3}}},
    {"visit:red 0 b", {.role = SYN_ROLE_VISIT, .user = {"b", 1}, .groups = {"red", 3}}},
    {"read 0 a", {.role = SYN_ROLE_READ, .user = {"a", 1}}}};

const char *token_of(uint32_t person) {
    return people[person].token;
}

/* Actions. */

static void publish_rules(simulation *run, const actor *who) {
    static const char *const names[] = {"Hand", "Note", "Score"};
    static const char *const rules[] = {"\"all\"", "\"owner\"", "\"owner\"", "\"server\"",
                                        "[\"owner\",\"group:red\"]"};
    char text[256];
    uint32_t index = draw(run, SYN_COUNT_OF(names));
    const char *read = rules[draw(run, SYN_COUNT_OF(rules))];
    const char *write = rules[draw(run, 2) ? 0 : draw(run, SYN_COUNT_OF(rules))];
    (void)snprintf(text, sizeof text,
                   "{\"typeId\":%u,\"name\":\"%s\",\"access\":{\"read\":%s,\"write\":%s},"
                   "\"properties\":[{\"key\":0,\"name\":\"text\",\"type\":\"string\","
                   "\"defaultValue\":\"\"}]}",
                   HAND + index, names[index], read, write);
    publish_text(run, who, text);
    /* So that note_secrets sees the state under each version. */
    (void)syn_pending_seal_edits(who->peer->client);
}

static void set_audiences(simulation *run, syn_world *world, const syn_author *author,
                          syn_component access, uint32_t key) {
    static const char *const audiences[] = {"all", "owner", "owner", "group:red", "server"};
    syn_value items[2];
    syn_value list = {.type = SYN_VALUE_ITEMS, .count = 1 + draw(run, 2), .as.items = items};
    for (uint32_t index = 0; index < list.count; index++) {
        const char *audience = audiences[draw(run, SYN_COUNT_OF(audiences))];
        items[index] = (syn_value){.type = SYN_VALUE_STRING, .as.text = syn_text_of(audience)};
    }
    syn_set_property_as(world, author, access, key, &list);
}

static void change_access(simulation *run, syn_world *world, const syn_author *author,
                          syn_entity entity) {
    static const char *const owners[] = {"", "a", "b"};
    syn_component access = 0;
    syn_component_add_as(world, author, SYN_ENSURE, entity, SYN_ACCESS,
                         syn_text_of(draw(run, 8) ? "" : "more"), &access);
    if (draw(run, 2)) {
        set_audiences(run, world, author, access, SYN_ACCESS_READ);
    }
    if (draw(run, 4) == 0) {
        set_audiences(run, world, author, access, SYN_ACCESS_WRITE);
    }
    syn_value owner = {.type = SYN_VALUE_STRING, .as.text = syn_text_of(owners[draw(run, 3)])};
    syn_set_property_as(world, author, access, SYN_ACCESS_OWNER, &owner);
}

static void write_secret(simulation *run, const actor *who, const syn_author *author,
                         syn_entity entity) {
    syn_world *world = who->peer->world;
    char mark[MARK_BYTES + 1];
    uint32_t number = ++run->last_mark;
    (void)snprintf(mark, sizeof mark, "<%%%04u%%>", number % 10000);
    syn_table_put(&run->secrets, MAY_KNOW, number, 1U << who->person);
    if (run->is_verbose) {
        printf(
            "    person %u writes mark %u on %llx\n", who->person, number,
            (unsigned long long)syn_slot_id(&world->entities, syn_peek_entity(world, entity)).low);
    }
    uint32_t choice = draw(run, 8);
    if (choice == 0) {
        syn_entity_set_name_as(world, author, entity, syn_text_of(mark));
    } else if (choice == 1) {
        syn_post_message_as(world, author, entity, SYN_TO_ALL, syn_text_of("secret"),
                            syn_text_of(mark));
    } else if (run->compiles && who->person == 0) {
        syn_component script = 0;
        syn_component_add_as(world, author, SYN_ENSURE, entity, SYN_SCRIPT, syn_text_of(""),
                             &script);
        syn_set_property_as(world, author, script, SYN_SCRIPT_SOURCE,
                            &(syn_value){.type = SYN_VALUE_STRING, .as.text = syn_text_of(mark)});
    } else {
        syn_component component = 0;
        syn_component_add_as(world, author, SYN_ENSURE, entity,
                             choice < 4 ? LAMP : HAND + draw(run, 3), syn_text_of(""), &component);
        syn_set_property_as(world, author, component, choice < 4 ? LABEL : TEXT,
                            &(syn_value){.type = SYN_VALUE_STRING, .as.text = syn_text_of(mark)});
    }
}

void write_guarded_script(simulation *run, const actor *admin) {
    syn_entity entity = any_entity(run, admin->peer->world);
    if (entity) {
        change_access(run, admin->peer->world, &syn_host, entity);
        write_secret(run, admin, &syn_host, entity);
    }
}

const syn_author *hand_of(simulation *run) {
    static const syn_author cheat = {.trusted = true};
    return run->has_rules && draw(run, 4) == 0 ? &cheat : &syn_host;
}

void use_rules(simulation *run, const actor *who) {
    syn_world *world = who->peer->world;
    const syn_author *author = hand_of(run);
    syn_entity entity = any_entity(run, world);
    if (who->person == 0 && draw(run, 5) == 0) {
        publish_rules(run, who);
        return;
    }
    bool is_one_edit = draw(run, 2) && syn_transaction_begin(world) == SYN_OK;
    if (!entity || (is_one_edit && draw(run, 3) == 0)) {
        syn_entity_create_as(world, author, syn_text_of(""), draw(run, 2) ? entity : 0,
                             draw(run, 4) ? SYN_LIFETIME_PERSISTENT : SYN_LIFETIME_SESSION,
                             &entity);
    }
    for (uint32_t count = 1 + draw(run, 4); count > 0; count--) {
        uint32_t choice = draw(run, 10);
        if (choice < 3) {
            change_access(run, world, author, entity);
        } else if (choice < 5) {
            syn_entity_set_parent_as(world, author, any_entity(run, world), entity);
        } else {
            write_secret(run, who, author, entity);
        }
    }
    if (is_one_edit) {
        syn_transaction_commit(world);
    }
}

/* Who may know what. */

static uint64_t recall(const simulation *run, uint64_t fact, uint64_t subject) {
    const uint64_t *found = syn_table_find(&run->secrets, fact, subject);
    return found ? *found : 0;
}

/* The number of the next mark in the text, which it passes; or 0. */
static uint32_t take_mark(syn_text *text) {
    for (; text->length >= MARK_BYTES; text->data++, text->length--) {
        if (memcmp(text->data, "<%", 2) == 0 && memcmp(text->data + 6, "%>", 2) == 0) {
            text->length -= MARK_BYTES;
            text->data += MARK_BYTES;
            return (uint32_t)strtoul(text->data - 6, NULL, 10);
        }
    }
    return 0;
}

static void disclose(simulation *run, syn_text text, uint64_t readers) {
    uint32_t number = take_mark(&text);
    syn_table_put(&run->secrets, MAY_KNOW, number, recall(run, MAY_KNOW, number) | readers);
}

static uint64_t key_of(const syn_world *world, uint32_t slot) {
    return syn_slot_id(&world->entities, slot).high ^ syn_slot_id(&world->entities, slot).low;
}

/* Of a destroyed entity, those who could read it before. */
static uint64_t readers_of(const simulation *run, uint32_t slot, const syn_pool *pool) {
    const syn_space *space = run->rig.space;
    if (!slot || !space->privacy.has_read_rules) {
        return UINT64_MAX;
    }
    if (!syn_slot_visible(&space->world->entities, slot)) {
        return recall(run, LAST_READERS, key_of(space->world, slot));
    }
    uint64_t readers = 0;
    for (uint32_t person = 0; person < PEOPLE; person++) {
        readers |= (uint64_t)rig_admits(space, &people[person].who, slot, pool, SYN_ACCESS_READ)
                   << person;
    }
    return readers;
}

void note_secrets(simulation *run) {
    const syn_space *space = run->rig.space;
    const syn_world *world = space->world;
    for (uint32_t slot = 1; run->has_rules && slot < world->entities.slot_count; slot++) {
        if (!syn_slot_visible(&world->entities, slot)) {
            continue;
        }
        uint64_t readers = readers_of(run, slot, NULL);
        syn_text owner = rig_owner(space, slot);
        syn_table_put(&run->secrets, LAST_READERS, key_of(world, slot), readers);
        syn_table_put(&run->secrets, LAST_OWNER, key_of(world, slot), owner.length);
        syn_table_put(&run->secrets, LAST_RIGHTS, key_of(world, slot),
                      rig_rights_digest(space, slot));
        disclose(run, syn_name_text(syn_slot_name(&world->entities, slot)), readers);
        for (syn_ref each = syn_first_component(world, slot); each.pool;
             each = syn_next_component(world, each)) {
            for (uint32_t index = 0; index < each.pool->columns.count; index++) {
                const syn_column *column = each.pool->columns.items[index];
                if (column->type == SYN_VALUE_STRING && syn_column_has(column, each.row)) {
                    disclose(run, syn_blob_text(syn_column_cell(column, each.row).blob),
                             readers_of(run, slot, each.pool));
                }
            }
        }
    }
}

static bool changes_rights(const syn_world *world, const syn_entry *entry) {
    return entry->kind == SYN_ENTRY_PARENT ||
           (syn_entry_has_component(entry) &&
            world->pools.items[entry->pool]->type_id == SYN_ACCESS);
}

static bool keeps_rights(const syn_world *world, const syn_entry *entries, uint32_t count,
                         uint32_t slot) {
    for (; slot; slot = syn_slot_links(&world->entities, slot).parent) {
        for (const syn_entry *entry = entries; entry < entries + count; entry++) {
            if (entry->entity == slot && changes_rights(world, entry)) {
                return false;
            }
        }
    }
    return true;
}

static bool has_kind(const syn_entry *entries, uint32_t count, syn_entry_kind kind) {
    while (count > 0 && entries[count - 1].kind != kind) {
        count--;
    }
    return count > 0;
}

/* Neither the end of a session nor a player's destroying may change anyone's rights, and no player
 * may become the owner of what had none. */
static void check_rights_stay(simulation *run, bool is_players) {
    const syn_space *space = run->rig.space;
    const syn_entities *entities = &space->world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        uint64_t key = key_of(space->world, slot);
        if (!syn_slot_visible(entities, slot) || (entities->slots[slot].flags & SYN_FLAG_FRESH) ||
            syn_slot_is_derived(entities, slot)) {
            continue;
        }
        bool was_owned = recall(run, LAST_OWNER, key) > 0;
        rig_require(&run->rig,
                    (is_players && was_owned) ||
                        rig_rights_digest(space, slot) == recall(run, LAST_RIGHTS, key) ||
                        (is_players && !rig_owner(space, slot).length),
                    "an entity's owner or rules changed without the right");
    }
}

void check_rules(simulation *run, const syn_entry *entries, uint32_t count) {
    const syn_space *space = run->rig.space;
    const syn_world *world = space->world;
    const syn_session *author = space->batch.execution ? space->batch.author : NULL;
    bool is_players = author && author->role != SYN_ROLE_ADMIN;
    bool destroys = has_kind(entries, count, SYN_ENTRY_DESTROY);
    uint32_t changes = 0;
    bool has_access = space->rules.access->visible_count > 0;
    for (uint32_t index = 0; index < count; index++) {
        changes += changes_rights(world, &entries[index]);
        has_access |=
            changes_rights(world, &entries[index]) && entries[index].kind != SYN_ENTRY_PARENT;
    }
    /* A player may hear what was overwritten, unless that may have been hidden for a moment. */
    bool hides_nothing = !space->privacy.has_read_rules || changes < 2 || !has_access;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        const syn_pool *pool =
            syn_entry_has_component(entry) ? world->pools.items[entry->pool] : NULL;
        bool is_steady = keeps_rights(world, entries, count, entry->entity);
        bool is_text = entry->kind == SYN_ENTRY_VALUE &&
                       syn_entry_column(world, entry)->type == SYN_VALUE_STRING;
        if (entry->kind == SYN_ENTRY_MESSAGE || (is_text && (is_steady || hides_nothing))) {
            disclose(run, syn_blob_text(entry->after.cell.blob),
                     readers_of(run, entry->entity, pool));
        } else if (entry->kind == SYN_ENTRY_NAME && (is_steady || hides_nothing)) {
            disclose(run, syn_name_text(entry->after.name), readers_of(run, entry->entity, NULL));
        }
        if (is_players && is_steady && !destroys && syn_entry_changes_state(entry) &&
            !(world->entities.slots[entry->entity].flags & SYN_FLAG_FRESH)) {
            syn_writer who = syn_session_writer(author);
            rig_require(&run->rig,
                        rig_admits(space, &who, entry->entity, pool, SYN_ACCESS_READ) &&
                            rig_admits(space, &who, entry->entity, pool, SYN_ACCESS_WRITE),
                        "the server took a write that the rules forbid");
        }
    }
    if (!author || is_players) {
        check_rights_stay(run, is_players);
    }
}

void check_bytes(simulation *run, const actor *recipient, const uint8_t *bytes, uint32_t length) {
    syn_text text = {(const char *)bytes, length};
    for (uint32_t number = 0; recipient->person > 0 && (number = take_mark(&text)) != 0;) {
        if (run->is_verbose) {
            printf("    person %u gets mark %u\n", recipient->person, number);
        }
        rig_require(&run->rig, recall(run, MAY_KNOW, number) >> recipient->person & 1,
                    "a peer was sent what it may not read");
        run->totals->secrets++;
    }
}
