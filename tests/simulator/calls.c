/* Calls, which the actors' hosts answer.
 *
 * A handler gives the anchor a name with its call's number, which the server sees each time that it
 * is applied. Most calls go to the desk, whose name holds a count. Their handlers write one more
 * than they read, so one that has built on edits that were dropped makes the count jump.
 */
#include <stdio.h>

#include "client/state.h"
#include "simulator.h"
#include "space/state.h"

#define DESK "@desk "

static uint32_t number_in(const char *text) {
    return (uint32_t)strtoul(text, NULL, 10);
}

static uint32_t count_in(syn_text name) {
    return number_in(name.data + strlen(DESK));
}

void make_desk(simulation *run, syn_world *world) {
    syn_entity desk = 0;
    syn_component script = 0;
    syn_entity_create(world, SYN_TEXT(DESK "0"), 0, SYN_LIFETIME_PERSISTENT, &desk);
    syn_entity_get_id(world, desk, &run->desk);
    syn_component_add(world, desk, SYN_SCRIPT, NULL, 0, &script);
}

void make_call(simulation *run, const actor *who) {
    syn_world *world = who->peer->world;
    syn_entity entity = any_entity(run, world);
    if (draw(run, 4)) {
        syn_world_find_entity_by_id(world, &run->desk, &entity);
    }
    uint32_t slot = syn_peek_entity(world, entity);
    if (!slot || !syn_entity_is_shared(world, slot)) {
        return;
    }
    for (uint32_t left = 1 + draw(run, 3); left > 0 && run->call_count < MAX_CALLS; left--) {
        traced_call *call = &run->calls[run->call_count];
        *call = (traced_call){.owner = who->identity};
        syn_digits number = syn_number_from_int(run->call_count);
        run->call_count += syn_entity_call(world, entity, SYN_TEXT("count"), SYN_TEXT(number.text),
                                           &call->ticket) == SYN_OK;
    }
}

/* Handlers. */

static void answer(simulation *run, const actor *runner, const syn_call *call) {
    syn_world *world = runner->peer->world;
    syn_entity anchor = 0;
    syn_text name;
    char text[32];
    syn_world_find_entity_by_id(world, &run->anchor, &anchor);
    syn_entity_get_name(world, call->entity, &name);
    uint32_t count = strncmp(name.data, DESK, strlen(DESK)) == 0 ? count_in(name) + 1 : 0;
    (void)snprintf(text, sizeof text, "$%u %u", number_in(call->text.data), count);
    syn_entity_set_name(world, anchor, SYN_TEXT(text));
    syn_entity_set_name(world, anchor, SYN_TEXT("@anchor"));
    if (count) {
        (void)snprintf(text, sizeof text, DESK "%u", count);
        syn_entity_set_name(world, call->entity, SYN_TEXT(text));
    }
    if (draw(run, 2)) {
        make_edit(run, runner, &syn_host);
    }
    if (draw(run, 10)) {
        syn_world_answer_call(world, SYN_TEXT(syn_number_from_int(count).text));
    } else {
        syn_world_fail_call(world, SYN_TEXT("it threw"));
    }
}

void answer_calls(rig_peer *peer) {
    simulation *run = peer->rig->user;
    const actor *runner = actor_of(run, peer);
    syn_call call = {.size = sizeof call};
    syn_world_accept_calls(peer->world, SYN_TEXT("count"), true);
    while (runner && syn_world_next_call(peer->world, &call) == SYN_OK) {
        answer(run, runner, &call);
    }
}

/* The server. */

void check_call_naming(simulation *run, const syn_space *space, const syn_entry *naming) {
    syn_text before = syn_name_text(naming->before.name);
    syn_text name = syn_name_text(naming->after.name);
    if (syn_same_id(syn_slot_id(&space->world->entities, naming->entity), run->desk) &&
        before.length > 0) {
        rig_require(&run->rig, count_in(name) == count_in(before) + 1,
                    "a handler has built on edits that were dropped");
    } else if (name.data[0] == '$') {
        traced_call *call = &run->calls[number_in(name.data + 1)];
        rig_require(&run->rig, call->commit == 0, "a call took effect twice");
        rig_require(&run->rig, !call->has_failed, "a call took effect after its error");
        call->commit = space->commits.taken + 1;
        call->count = number_in(strchr(name.data, ' '));
    }
}

void forget_unsaved_calls(simulation *run) {
    for (traced_call *call = run->calls; call < run->calls + run->call_count; call++) {
        call->commit = call->commit <= run->rig.disk_sequence ? call->commit : 0;
    }
}

/* Callers. */

static void check_result(simulation *run, const actor *caller, const traced_call *call) {
    syn_world *world = caller->peer->world;
    const syn_client *client = caller->peer->client;
    syn_entity desk = 0;
    syn_text text;
    syn_world_get_call_result(world, &text);
    /* What the server's own runner does about a result is saved with it, or later. */
    rig_require(&run->rig,
                caller->peer->is_own_runner ||
                    (call->commit && call->commit <= run->rig.disk_sequence),
                "a call has its result, but its edits are not on the disk");
    rig_require(&run->rig, number_in(text.data) == call->count,
                "a call's result is not that of the handler whose edits stand");
    syn_world_find_entity_by_id(world, &run->desk, &desk);
    /* A runner shows its own answers on top. */
    if (desk && client->calls.answer_serial <= client->pending.answered_serial) {
        syn_entity_get_name(world, desk, &text);
        rig_require(&run->rig, run->has_gone_back || count_in(text) >= call->count,
                    "a call has its result before its edits");
    }
    run->totals->results++;
}

void check_calls(simulation *run, const actor *caller) {
    bool is_closed = syn_client_state(caller->peer->client) == SYN_CONNECTION_CLOSED;
    for (traced_call *call = run->calls; call < run->calls + run->call_count; call++) {
        syn_status status = call->owner == caller->identity && call->ticket
                                ? syn_call_ticket_take(caller->peer->world, call->ticket, false)
                                : SYN_PENDING;
        if (status == SYN_OK) {
            check_result(run, caller, call);
        } else if (status < 0 && status != SYN_ERR_OUTCOME_UNKNOWN && !is_closed) {
            rig_require(&run->rig, call->commit == 0, "a call has failed, and taken effect");
            call->has_failed = true;
            run->totals->failed_calls++;
        }
        call->ticket = status == SYN_PENDING ? call->ticket : 0;
    }
}

static bool has_reason_to_wait(const syn_space *space, uint32_t number) {
    for (uint32_t index = 0; index < space->calls.waiting.count; index++) {
        const syn_waiting_call *waiting = &space->calls.waiting.items[index];
        if (number_in(syn_blob_text(waiting->call.text).data) == number) {
            const syn_hold *runner =
                syn_holds_find(&space->rules.holds, waiting->call.entity, SYN_RUNNER_TYPE);
            return waiting->due_at > space->now || !runner ||
                   (runner->peer == SYN_SERVER_PEER && !syn_own_runner_link(space));
        }
    }
    return false;
}

bool check_waiting_calls(simulation *run) {
    bool any_wait = false;
    for (const actor *each = run->actors; each < run->actors + run->actor_count; each++) {
        const syn_client *client = each->peer->client;
        check_calls(run, each);
        for (uint32_t index = 0; index < client->calls.outgoing.count; index++) {
            const syn_arrived_call *call = &client->calls.outgoing.items[index].call;
            bool may_be_sent = index < SYN_MAX_CALLS_IN_FLIGHT &&
                               syn_client_state(client) == SYN_CONNECTION_CONNECTED;
            rig_require(
                &run->rig,
                !call->number || !may_be_sent ||
                    has_reason_to_wait(run->rig.space, number_in(syn_blob_text(call->text).data)),
                "a call was lost");
            any_wait |= may_be_sent;
        }
    }
    return any_wait;
}

void check_calls_end(simulation *run) {
    for (uint32_t round = 0; check_waiting_calls(run); round++) {
        rig_require(&run->rig, round < 10, "a call never ends");
        rig_pass_time(&run->rig, run->rig.config.limits.call_ms);
    }
}
