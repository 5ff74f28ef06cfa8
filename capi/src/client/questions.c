#include <math.h>

#include "client/state.h"
#include "wire/questions.h"
#include "world/pose.h"

static void drop_first(syn_client *client) {
    syn_questions *questions = &client->questions;
    syn_interest_destroy(questions->open.items->interest);
    syn_buffer_free(&questions->open.items->search);
    SYN_QUEUE_DROP(questions->open, 1);
    questions->is_asking = false;
}

void syn_questions_free(syn_client *client) {
    while (client->questions.open.count > 0) {
        drop_first(client);
    }
    SYN_QUEUE_FREE(client->questions.open);
}

/* The target's last place. A server knows it only within one link and one interest. */

static void note_center(const syn_world *world, syn_interest *interest) {
    uint32_t target = interest ? syn_entities_find(&world->entities, interest->target) : 0;
    syn_pose pose = syn_global_pose(world, target);
    if (target && isfinite(pose.position[0] + pose.position[1] + pose.position[2])) {
        memcpy(interest->center, pose.position, sizeof interest->center);
        interest->has_center = true;
    }
}

void syn_questions_note_going(syn_client *client, syn_id entity) {
    syn_interest *interest = client->kept->interest;
    if (interest && syn_same_id(interest->target, entity)) {
        note_center(client->world, interest);
    }
}

static void inherit_center(syn_interest *interest, const syn_interest *former) {
    if (interest && former && syn_same_id(interest->target, former->target) &&
        !syn_same_id(interest->target, (syn_id){0})) {
        memcpy(interest->center, former->center, sizeof interest->center);
        interest->has_center = former->has_center;
    }
}

/* Asking. */

static syn_status add(syn_client *client, syn_question *question, const char *deed,
                      syn_ticket *out_ticket) {
    syn_questions *questions = &client->questions;
    SYN_TRY(syn_begin_request(client, deed));
    SYN_TRY(syn_pending_seal_edits(client));
    if (question->search.failed || !SYN_QUEUE_RESERVE(questions->open, 1)) {
        return syn_fail_memory(client->world);
    }
    SYN_TRY(syn_ticket_open(client, question->kind, 0, out_ticket));
    question->ticket = question->first_ticket = *out_ticket;
    question->serial = client->pending.open.serial - 1;
    uint32_t count = questions->open.count;
    /* An interest that waits behind another question would only be loaded to be dropped. */
    if (count > 1 && question->kind == SYN_TICKET_INTEREST &&
        questions->open.items[count - 1].kind == SYN_TICKET_INTEREST) {
        const syn_question *last = &questions->open.items[count - 1];
        question->first_ticket = last->first_ticket;
        syn_interest_destroy(last->interest);
        questions->open.count--;
    }
    questions->open.items[questions->open.count++] = *question;
    return SYN_OK;
}

syn_status syn_client_set_interest(syn_client *client, const syn_interest *interest,
                                   syn_ticket *out_ticket) {
    syn_question question = {.kind = SYN_TICKET_INTEREST};
    SYN_TRY(syn_interest_take(client->world, interest, &question.interest));
    syn_status status = add(client, &question, "change its interest", out_ticket);
    syn_interest_destroy(status == SYN_OK ? NULL : question.interest);
    return status;
}

syn_status syn_client_search(syn_client *client, const syn_search *search, syn_ticket *out_ticket) {
    syn_question question = {.kind = SYN_TICKET_SEARCH};
    syn_write_search(&question.search, search);
    syn_status status = add(client, &question, "search", out_ticket);
    if (status != SYN_OK) {
        syn_buffer_free(&question.search);
    }
    return status;
}

syn_status syn_client_list_versions(syn_client *client, syn_ticket *out_ticket) {
    return add(client, &(syn_question){.kind = SYN_TICKET_VERSIONS}, "list versions", out_ticket);
}

void syn_questions_write_interest(syn_client *client, syn_buffer *out) {
    note_center(client->world, client->kept->interest);
    syn_write_interest(out, client->kept->interest);
}

bool syn_questions_are_due(const syn_client *client, uint32_t unsent) {
    const syn_questions *questions = &client->questions;
    if (questions->open.count == 0 || questions->is_asking ||
        client->session.state != SYN_CONNECTION_CONNECTED) {
        return false;
    }
    return unsent == client->pending.batches.count || client->session.pause.status != SYN_OK ||
           client->pending.batches.items[unsent].serial > questions->open.items->serial;
}

void syn_questions_send(syn_client *client) {
    const syn_question *question = client->questions.open.items;
    syn_buffer *out = &client->link.message;
    syn_buffer_append_byte(out, question->kind == SYN_TICKET_INTEREST ? SYN_WIRE_INTEREST
                                : question->kind == SYN_TICKET_SEARCH ? SYN_WIRE_SEARCH
                                                                      : SYN_WIRE_VERSIONS);
    syn_write_number(out, question->ticket);
    if (question->kind != SYN_TICKET_INTEREST) {
        syn_buffer_append_buffer(out, &question->search);
    } else {
        inherit_center(question->interest, client->kept->interest);
        syn_write_interest(out, question->interest);
    }
    syn_client_post(client);
    client->questions.is_asking = true;
}

/* Replies. */

/* By then the world has the space's types. With typeIds, a later hello outlasts a renaming. */
static void resolve_types(syn_client *client) {
    if (client->kept->interest) {
        (void)syn_interest_resolve(client->world, client->kept->interest);
    }
}

static syn_status take_reply(syn_client *client, syn_reader *fields) {
    syn_question *question = client->questions.open.items;
    if (question->kind == SYN_TICKET_VERSIONS) {
        return syn_ticket_give_versions(
                   client, question->ticket,
                   (syn_text){(const char *)fields->at, (uint32_t)fields->left})
                   ? SYN_OK
                   : syn_fail_memory(client->world);
    }
    if (question->kind == SYN_TICKET_INTEREST) {
        inherit_center(question->interest, client->kept->interest);
        syn_keep_interest(client->kept, question->interest);
        question->interest = NULL;
        client->questions.accepted = question->ticket;
        return SYN_OK;
    }
    syn_matches matches = {0};
    bool has_memory = syn_read_matches(fields, &matches);
    if (has_memory) {
        syn_ticket_give_matches(client, question->ticket, &matches);
    }
    syn_matches_free(&matches);
    return has_memory ? SYN_OK : syn_fail_memory(client->world);
}

syn_status syn_questions_read_reply(syn_client *client, syn_reader *fields) {
    syn_world *world = client->world;
    const syn_questions *questions = &client->questions;
    syn_ticket ticket = syn_read_number(fields);
    bool is_refused = syn_read_at_most(fields, 1);
    if (is_refused) {
        syn_status status = syn_read_status(fields);
        syn_text text = syn_read_utf8(fields, sizeof world->error.text);
        syn_fail(world, status, "the server refused: %.*s", (int)text.length, text.data);
    }
    if (ticket == 0 && is_refused) {
        syn_tickets_end_questions(client, SYN_TICKET_INTEREST, 1, questions->accepted,
                                  &world->error);
        return syn_incoming_report(client, (syn_id){0}, SYN_LOG_ERROR);
    }
    /* One that was asked again after a snapshot may be replied to twice. */
    const syn_question *question = questions->open.items;
    if (fields->failed || questions->open.count == 0 || question->ticket != ticket) {
        return SYN_OK;
    }
    if (is_refused) {
        syn_tickets_end_questions(client, question->kind, question->first_ticket, ticket,
                                  &world->error);
    } else {
        SYN_TRY(take_reply(client, fields));
    }
    drop_first(client);
    return SYN_OK;
}

void syn_questions_note_loaded(syn_client *client) {
    resolve_types(client);
    syn_tickets_end_questions(client, SYN_TICKET_INTEREST, 1, client->questions.accepted, NULL);
}

void syn_questions_note_snapshot(syn_client *client) {
    syn_questions_note_loaded(client);
    client->questions.is_asking = false;
}
