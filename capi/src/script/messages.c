/* Messages and changed properties on their way to the callbacks that subscribed to them. */
#include <stdio.h>

#include "script/api.h"
#include "syntity/message.h"

enum { MAX_SUBSCRIPTIONS = 10000, MAX_INBOX = 4096, MAX_INBOX_BYTES = 4 << 20 };
enum { SUBSCRIBE, UNSUBSCRIBE };

/* The key of a subscription to a message. */
#define MESSAGE_KEY UINT32_MAX

typedef struct syn_subscription {
    struct syn_subscription *next; /**< With the same target and key, of any script. */
    syn_script *script;
    uint64_t serial;
    uint64_t target; /**< An entity for a message, a component for a property. */
    uint32_t key;
    syn_blob *name;    /**< The message that it waits for, or that a change sends. */
    syn_held callback; /**< A function or its name. A property's may have none. */
    bool changed;
} syn_subscription;

static bool is_for_message(const syn_subscription *subscription, syn_text name) {
    return subscription->key == MESSAGE_KEY &&
           syn_text_equal(syn_blob_text(subscription->name), name);
}

static bool is_for_ticks(const syn_subscription *subscription) {
    return is_for_message(subscription, syn_text_of("entityTick"));
}

static bool is_announcement(syn_text name) {
    return syn_text_equal(name, syn_text_of("entityTick")) ||
           syn_text_equal(name, syn_text_of("entitiesLoaded"));
}

static syn_subscription *chain_of(const syn_scripts *scripts, uint64_t target, uint32_t key) {
    const uint64_t *first = syn_table_find(&scripts->subscriptions, target, key);
    return first ? (syn_subscription *)(uintptr_t)*first : NULL;
}

static void destroy_subscription(syn_subscription *subscription) {
    syn_scripts *scripts = subscription->script->scripts;
    uint64_t *first =
        syn_table_find(&scripts->subscriptions, subscription->target, subscription->key);
    syn_subscription *before = (syn_subscription *)(uintptr_t)*first;
    if (before != subscription) {
        while (before->next != subscription) {
            before = before->next;
        }
        before->next = subscription->next;
    } else if (subscription->next) {
        *first = (uintptr_t)subscription->next;
    } else {
        syn_table_remove(&scripts->subscriptions, subscription->target, subscription->key);
    }
    subscription->script->mailbox.tick_subscriptions -= is_for_ticks(subscription);
    syn_blob_release(subscription->name);
    syn_free(subscription);
}

void syn_mailbox_unsubscribe_all(syn_script *script) {
    syn_script_mailbox *mailbox = &script->mailbox;
    while (mailbox->subscriptions.count > 0) {
        destroy_subscription(mailbox->subscriptions.items[--mailbox->subscriptions.count]);
    }
    SYN_ARRAY_FREE(mailbox->subscriptions);
    mailbox->has_changes = false;
    if (script->scripts->subscriptions.count == 0) {
        syn_watcher_free(&script->scripts->properties);
    }
}

static void drop_messages(syn_script_mailbox *mailbox, uint32_t count) {
    if (count == 0) {
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        mailbox->inbox_bytes -= syn_blob_text(mailbox->inbox.items[index].text).length;
        syn_caller_release(mailbox->inbox.items[index].sender);
        syn_blob_release(mailbox->inbox.items[index].name);
        syn_blob_release(mailbox->inbox.items[index].text);
    }
    mailbox->inbox.count -= count;
    memmove(mailbox->inbox.items, mailbox->inbox.items + count,
            mailbox->inbox.count * sizeof *mailbox->inbox.items);
    mailbox->overflowed = false;
}

void syn_mailbox_discard(syn_script *script) {
    drop_messages(&script->mailbox, script->mailbox.inbox.count);
}

static void warn_of_loss(syn_world *world, syn_entity entity) {
    char line[256];
    snprintf(line, sizeof line, "the script of %s has no room for more messages, and misses some",
             syn_describe_entity(world, syn_handle_row(entity)).text);
    syn_log(world, SYN_LOG_WARNING, syn_text_of(line));
}

static void enqueue(syn_script *script, const syn_script_message *message) {
    syn_script_mailbox *mailbox = &script->mailbox;
    if (mailbox->last_serial == message->serial) {
        return;
    }
    mailbox->last_serial = message->serial;
    /* A flood of messages must not hide who has come and gone. */
    bool has_room = message->kind == SYN_EVENT_MESSAGE
                        ? mailbox->inbox.count < MAX_INBOX && mailbox->inbox_bytes < MAX_INBOX_BYTES
                        : mailbox->inbox.count < 8 * MAX_INBOX;
    if (has_room && SYN_PUSH(mailbox->inbox, *message)) {
        syn_caller_retain(message->sender);
        syn_blob_retain(message->name);
        mailbox->inbox_bytes += syn_blob_text(syn_blob_retain(message->text)).length;
        syn_script_wake(script);
    } else if (!mailbox->overflowed && syn_peek_entity(script->world, script->entity)) {
        mailbox->overflowed = true;
        warn_of_loss(script->world, script->entity);
    }
}

/* Out of memory, the peer has no user or no groups, which gives it no right. */
static void receive_notice(syn_scripts *scripts, const syn_event *event) {
    syn_script_message news = {.serial = ++scripts->serial,
                               .kind = event->kind,
                               .sender = {event->peer, (syn_role)event->number}};
    bool is_sender = news.kind == SYN_NOTICE_SENDER;
    (void)syn_blob_create(event->text, &news.sender.user);
    (void)syn_blob_create(event->name, is_sender ? &news.sender.groups : &news.name);
    if (is_sender) {
        syn_caller_release(scripts->sender);
        scripts->sender = news.sender;
        return;
    }
    for (uint32_t index = 0; index < scripts->all.count; index++) {
        syn_script *script = scripts->all.items[index];
        if (script->peers.on_join || script->peers.on_leave) {
            enqueue(script, &news);
        }
    }
    syn_caller_release(news.sender);
    syn_blob_release(news.name);
}

void syn_scripts_receive(syn_scripts *scripts, const syn_event *event) {
    if (event->kind != SYN_EVENT_MESSAGE) {
        receive_notice(scripts, event);
        return;
    }
    syn_world *world = scripts->world;
    uint32_t slot = syn_peek_entity(world, event->entity);
    syn_script_message message = {.serial = ++scripts->serial,
                                  .kind = SYN_EVENT_MESSAGE,
                                  .sender = syn_origin_is_own(event->origin)
                                                ? syn_calls_identify(scripts->calls)
                                                : scripts->sender,
                                  .entity = event->entity};
    /* Else any player could make a script's time pass, or have it set up again. */
    if (!slot || (!syn_origin_is_own(event->origin) && is_announcement(event->name))) {
        return;
    }
    if (!syn_blob_create(event->name, &message.name) ||
        !syn_blob_create(event->text, &message.text)) {
        syn_blob_release(message.name);
        warn_of_loss(world, event->entity);
        return;
    }
    /* The entity's own scripts may not have started, so they get it unasked. */
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        if (component.pool == scripts->pool) {
            syn_script *script = syn_scripts_ensure(scripts, component);
            if (script) {
                enqueue(script, &message);
            } else {
                warn_of_loss(world, event->entity);
            }
        }
    }
    for (const syn_subscription *subscription = chain_of(scripts, event->entity, MESSAGE_KEY);
         subscription; subscription = subscription->next) {
        if (is_for_message(subscription, event->name)) {
            enqueue(subscription->script, &message);
        }
    }
    syn_blob_release(message.name);
    syn_blob_release(message.text);
}

static void note_change(syn_scripts *scripts, syn_ref component, uint32_t key) {
    for (syn_subscription *subscription = chain_of(scripts, syn_ref_handle(component), key);
         subscription; subscription = subscription->next) {
        subscription->changed = true;
        subscription->script->mailbox.has_changes = true;
        syn_script_wake(subscription->script);
    }
}

static void note_column(syn_scripts *scripts, syn_pool *pool, uint32_t key,
                        const syn_bitset *rows) {
    for (uint32_t used = 0; used < rows->used_count; used++) {
        uint32_t word = rows->used[used];
        for (uint64_t bits = rows->words[word]; bits; bits &= bits - 1) {
            syn_ref component = {pool, word * 64 + syn_lowest_bit(bits)};
            if (syn_ref_visible(component)) {
                note_change(scripts, component, key);
            }
        }
    }
}

void syn_scripts_note_changes(syn_scripts *scripts) {
    syn_watcher *watcher = &scripts->properties;
    if (watcher->watches.count == 0) {
        return;
    }
    syn_changes_collect(scripts->world, NULL);
    for (uint32_t index = 0; index < watcher->watches.count; index++) {
        const syn_watch *watch = watcher->watches.items[index];
        for (uint32_t column = 0; column < watch->pool->known_count; column++) {
            const syn_column *known = watch->pool->columns.items[column];
            note_column(scripts, watch->pool, known->key, &watch->sets[known->changes.index]);
            /* A row that counts as added has changed in every property. */
            note_column(scripts, watch->pool, known->key, &watch->sets[SYN_ADDED_SET]);
        }
    }
    syn_watcher_clear(watcher);
}

typedef struct delivery {
    syn_held callback;
    syn_text name;
    syn_text text;
    const syn_caller *sender; /**< NULL for what the library itself announces. */
    const double *dt;         /**< For a tick, in place of a sender. */
} delivery;

static duk_ret_t call_back(duk_context *context, void *argument) {
    const delivery *call = argument;
    syn_push_held(context, call->callback);
    if (duk_is_string(context, -1)) {
        duk_push_global_object(context);
        duk_dup(context, -2);
        duk_get_prop(context, -2);
        if (!duk_is_function(context, -1)) {
            syn_throw(context, SYN_ERR_NOT_FOUND,
                      "the callback for %s is %s, which is no function on globalThis",
                      syn_quote(call->name).text,
                      syn_quote(syn_require_text(context, -3, "a name")).text);
        }
    }
    syn_push_text(context, call->name);
    syn_push_text(context, call->text);
    if (call->sender) {
        syn_push_caller(context, call->sender);
    } else if (call->dt) {
        duk_push_number(context, *call->dt);
    }
    duk_call(context, call->sender || call->dt ? 3 : 2);
    return 0;
}

/* The first subscription after `serial`, or NULL. A callback may change the list, so a walk holds
 * no place in it. */
static syn_subscription *subscription_after(const syn_script_mailbox *mailbox, uint64_t serial) {
    uint32_t low = 0;
    uint32_t high = mailbox->subscriptions.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (mailbox->subscriptions.items[middle]->serial <= serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < mailbox->subscriptions.count ? mailbox->subscriptions.items[low] : NULL;
}

/* Calls the subscriptions to a message on `entity`, or on any for 0. */
static void dispatch(syn_script *script, syn_entity entity, delivery call) {
    uint64_t newest = script->scripts->serial;
    uint64_t serial = 0;
    for (const syn_subscription *subscription = subscription_after(&script->mailbox, serial);
         subscription && subscription->serial <= newest;
         subscription = subscription_after(&script->mailbox, serial)) {
        serial = subscription->serial;
        if (is_for_message(subscription, call.name) &&
            (!entity || subscription->target == entity)) {
            /* Counts the search so far, which the call would leave out. */
            syn_work_clock_read(&script->sandbox.clock);
            call.callback = subscription->callback;
            syn_script_call(script, call_back, &call);
        }
    }
}

void syn_mailbox_announce(syn_script *script, const char *name, syn_text text, const double *dt) {
    syn_work_clock_resume(&script->sandbox.clock);
    dispatch(script, 0, (delivery){.name = syn_text_of(name), .text = text, .dt = dt});
}

static void deliver_change(syn_script *script, const syn_subscription *subscription) {
    syn_ref component = syn_peek_component(script->world, subscription->target);
    if (!component.pool) {
        return;
    }
    char text[48];
    snprintf(text, sizeof text, "{\"id\": %u, \"key\": %u}",
             (unsigned)syn_row_of(component)->number, (unsigned)subscription->key);
    syn_blob *name = syn_blob_retain(subscription->name);
    delivery call = {subscription->callback, syn_blob_text(name), syn_text_of(text), NULL};
    if (call.callback) {
        syn_script_call(script, call_back, &call);
    } else {
        dispatch(script, 0, call);
    }
    syn_blob_release(name);
}

static bool has_time(syn_script *script, uint64_t deadline) {
    return syn_work_clock_read(&script->sandbox.clock) <= deadline;
}

static void deliver_changes(syn_script *script, uint64_t deadline) {
    script->mailbox.has_changes = false;
    uint64_t serial = 0;
    for (syn_subscription *subscription = subscription_after(&script->mailbox, serial);
         subscription; subscription = subscription_after(&script->mailbox, serial)) {
        serial = subscription->serial;
        if (!subscription->changed) {
            continue;
        }
        if (!has_time(script, deadline)) {
            script->mailbox.has_changes = true;
            return;
        }
        subscription->changed = false;
        deliver_change(script, subscription);
    }
}

/* Else a player could make a script believe that a property has changed. */
static bool poses_as_change(const syn_script *script, const syn_script_message *message) {
    const syn_script_mailbox *mailbox = &script->mailbox;
    if (message->sender.role == SYN_ROLE_ADMIN || message->sender.peer == script->world->peer) {
        return false;
    }
    for (uint32_t index = 0; index < mailbox->subscriptions.count; index++) {
        const syn_subscription *subscription = mailbox->subscriptions.items[index];
        if (!subscription->callback &&
            syn_text_equal(syn_blob_text(subscription->name), syn_blob_text(message->name))) {
            return true;
        }
    }
    return false;
}

static void deliver_messages(syn_script *script, uint64_t last_serial, uint64_t deadline) {
    syn_script_mailbox *mailbox = &script->mailbox;
    uint32_t count = 0;
    while (count < mailbox->inbox.count && mailbox->inbox.items[count].serial <= last_serial &&
           has_time(script, deadline)) {
        syn_script_message message = mailbox->inbox.items[count++];
        syn_text name = syn_blob_text(message.name);
        if (message.kind != SYN_EVENT_MESSAGE) {
            syn_script_tell_of_peer(script,
                                    &(syn_peer_info){.peer = message.sender.peer,
                                                     .role = message.sender.role,
                                                     .connected = message.kind != SYN_NOTICE_LEFT,
                                                     .user = syn_blob_text(message.sender.user),
                                                     .name = name});
        } else if (!poses_as_change(script, &message)) {
            dispatch(script, message.entity,
                     (delivery){.name = name,
                                .text = syn_blob_text(message.text),
                                .sender = &message.sender});
        }
    }
    drop_messages(mailbox, count);
}

bool syn_mailbox_deliver(syn_script *script, uint64_t last_serial) {
    syn_scripts *scripts = script->scripts;
    const syn_script_mailbox *mailbox = &script->mailbox;
    if (!mailbox->has_changes && mailbox->inbox.count == 0 && !script->peers.must_list) {
        return true;
    }
    uint64_t spent_before = scripts->tick_spent;
    uint64_t start = syn_work_clock_resume(&script->sandbox.clock);
    /* A flood is not the fault of its target, whose backlog waits rather than stops it. */
    uint64_t deadline = start + syn_nanoseconds(scripts->shared.limits.tick_ms) / 2;
    if (script->peers.must_list) {
        syn_script_list_peers(script, deadline);
    }
    if (mailbox->has_changes) {
        deliver_changes(script, deadline);
    }
    deliver_messages(script, last_serial, deadline);
    /* The search for callbacks counts too, whether or not it finds any. */
    scripts->tick_spent = spent_before + (syn_work_clock_read(&script->sandbox.clock) - start);
    return !script->peers.must_list &&
           (mailbox->inbox.count == 0 || mailbox->inbox.items->serial > last_serial);
}

/* What a script asks to subscribe to, or to end. */
typedef struct request {
    uint64_t target;
    uint32_t key;
    syn_text name;      /**< With NULL data for any. */
    duk_idx_t callback; /**< On the stack, or DUK_INVALID_INDEX for any. */
} request;

static bool matches(duk_context *context, const syn_subscription *subscription,
                    const request *wanted) {
    if (subscription->target != wanted->target || subscription->key != wanted->key ||
        (wanted->name.data && !syn_text_equal(syn_blob_text(subscription->name), wanted->name))) {
        return false;
    }
    if (wanted->callback == DUK_INVALID_INDEX || !subscription->callback) {
        return wanted->callback == DUK_INVALID_INDEX;
    }
    syn_push_held(context, subscription->callback);
    bool same = duk_strict_equals(context, -1, wanted->callback);
    duk_pop(context);
    return same;
}

static void remove_at(duk_context *context, uint32_t index) {
    syn_script_mailbox *mailbox = &syn_script_of(context)->mailbox;
    syn_subscription **place = &mailbox->subscriptions.items[index];
    syn_held callback = (*place)->callback;
    destroy_subscription(*place);
    memmove(place, place + 1, (--mailbox->subscriptions.count - index) * sizeof *place);
    syn_let_go(context, callback);
}

static void unsubscribe(duk_context *context, const request *wanted) {
    const syn_script_mailbox *mailbox = &syn_script_of(context)->mailbox;
    for (uint32_t index = mailbox->subscriptions.count; index-- > 0;) {
        if (matches(context, mailbox->subscriptions.items[index], wanted)) {
            remove_at(context, index);
        }
    }
}

static void make_room(duk_context *context) {
    syn_script *script = syn_script_of(context);
    syn_script_mailbox *mailbox = &script->mailbox;
    uint32_t index =
        mailbox->subscriptions.count >= MAX_SUBSCRIPTIONS ? mailbox->subscriptions.count : 0;
    while (index-- > 0) {
        uint64_t target = mailbox->subscriptions.items[index]->target;
        if (!syn_peek_entity(script->world, target) &&
            !syn_peek_component(script->world, target).pool) {
            remove_at(context, index);
        }
    }
    if (mailbox->subscriptions.count >= MAX_SUBSCRIPTIONS) {
        syn_throw(context, SYN_ERR_LIMIT, "a script may have %d subscriptions", MAX_SUBSCRIPTIONS);
    }
    syn_check_allocated(context, SYN_RESERVE(mailbox->subscriptions, 1) &&
                                     syn_table_reserve(&script->scripts->subscriptions, 1));
}

static void subscribe(duk_context *context, const request *wanted) {
    syn_script *script = syn_script_of(context);
    syn_scripts *scripts = script->scripts;
    for (const syn_subscription *other = chain_of(scripts, wanted->target, wanted->key); other;
         other = other->next) {
        if (other->script == script && matches(context, other, wanted)) {
            return;
        }
    }
    make_room(context);
    syn_held callback =
        wanted->callback == DUK_INVALID_INDEX ? 0 : syn_hold(context, wanted->callback);
    syn_blob *name = NULL;
    syn_check_allocated(context, syn_blob_create(wanted->name, &name));
    syn_subscription *subscription = syn_malloc(sizeof *subscription);
    if (!subscription) {
        syn_blob_release(name);
        syn_script_stop(context, SYN_VIOLATION_HOST_MEMORY);
    }
    *subscription = (syn_subscription){.next = chain_of(scripts, wanted->target, wanted->key),
                                       .script = script,
                                       .serial = ++scripts->serial,
                                       .target = wanted->target,
                                       .key = wanted->key,
                                       .name = name,
                                       .callback = callback};
    syn_table_put(&scripts->subscriptions, wanted->target, wanted->key, (uintptr_t)subscription);
    script->mailbox.subscriptions.items[script->mailbox.subscriptions.count++] = subscription;
    if (is_for_ticks(subscription)) {
        script->mailbox.tick_subscriptions++;
        syn_script_wake(script);
    }
}

static syn_text require_message_name(duk_context *context, duk_idx_t index) {
    syn_text name = syn_require_text(context, index, "the message");
    syn_check(context, syn_check_text(syn_script_of(context)->world, "the message", name,
                                      SYN_MAX_NAME_BYTES));
    return name;
}

static duk_ret_t change_message_subscription(duk_context *context) {
    bool ending = duk_get_current_magic(context) == UNSUBSCRIBE;
    request wanted = {syn_this_entity(context), MESSAGE_KEY, require_message_name(context, 0), 1};
    if (ending && duk_is_undefined(context, 1)) {
        wanted.callback = DUK_INVALID_INDEX;
    } else if (!duk_is_function(context, 1) && !syn_is_string(context, 1)) {
        syn_throw(context, SYN_ERR_TYPE, "the callback must be a function or its name");
    }
    (ending ? unsubscribe : subscribe)(context, &wanted);
    return 0;
}

/* The arguments are the property at `first`, then a message or a function. */
static duk_ret_t change_property_subscription(duk_context *context, syn_ref component,
                                              duk_idx_t first) {
    syn_scripts *scripts = syn_script_of(context)->scripts;
    bool ending = duk_get_current_magic(context) == UNSUBSCRIBE;
    const syn_property *property = syn_require_property(context, first, component.pool->type);
    request wanted = {syn_ref_handle(component), property->key, {NULL, 0}, DUK_INVALID_INDEX};
    if (duk_is_function(context, first + 1)) {
        /* The callback is told the name that its script knows, which may be a former one. */
        syn_text given = syn_require_name(context, first, "the property");
        if (!ending) {
            wanted.name =
                syn_schema_property_named(component.pool->type, given) ? given : property->name;
        }
        wanted.callback = first + 1;
    } else if (!ending || !duk_is_undefined(context, first + 1)) {
        wanted.name = require_message_name(context, first + 1);
    }
    if (ending) {
        unsubscribe(context, &wanted);
        return 0;
    }
    /* What has changed so far is not news to this subscription. */
    syn_check(context, syn_watcher_add(scripts->world, &scripts->properties, component.pool));
    syn_scripts_note_changes(scripts);
    subscribe(context, &wanted);
    return 0;
}

static duk_ret_t change_subscription_of_component(duk_context *context) {
    return change_property_subscription(context, syn_this_component(context), 0);
}

static duk_ret_t change_subscription_by_number(duk_context *context) {
    const syn_world *world = syn_script_of(context)->world;
    uint32_t slot = syn_handle_row(syn_this_entity(context));
    if (!duk_is_number(context, 0)) {
        syn_throw(context, SYN_ERR_TYPE, "the component's id must be a number");
    }
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        if (syn_row_of(component)->number == duk_get_number(context, 0) && component.pool->type) {
            return change_property_subscription(context, component, 1);
        }
    }
    syn_throw(context, SYN_ERR_NOT_FOUND, "%s has no component with the id %s",
              syn_describe_entity(world, slot).text, duk_to_string(context, 0));
}

static bool has_owner_script(const syn_scripts *scripts, uint32_t slot) {
    for (syn_ref component = syn_first_component(scripts->world, slot); component.pool;
         component = syn_next_component(scripts->world, component)) {
        if (component.pool == scripts->pool && !syn_has_local_scope(component)) {
            return true;
        }
    }
    return false;
}

/* Arrives in this world alone, as a message from its own peer would. */
static syn_status post_here(const syn_script *script, uint32_t slot, syn_text name, syn_text text) {
    syn_world *world = script->world;
    SYN_TRY(syn_check_text(world, "the parameters", text, SYN_MAX_MESSAGE_BYTES));
    syn_event event =
        syn_event_about(world, &script->author, SYN_EVENT_MESSAGE, slot, (syn_ref){0});
    event.name = name;
    event.text = text;
    syn_edit_begin(world, SYN_EDIT_LONE);
    return syn_edit_end(world, syn_edit_notice(world, &event));
}

static duk_ret_t post_message(duk_context *context) {
    enum { RUNNER, ALL, HERE };
    static const char *const recipients[] = {"runner", "all", "here", NULL};
    const syn_script *script = syn_script_of(context);
    syn_text name = require_message_name(context, 0);
    syn_text text = syn_require_parameters(context, 1);
    syn_entity entity = syn_this_entity(context);
    uint32_t slot = syn_handle_row(entity);
    uint32_t recipient = syn_optional_word(context, 2, "recipient", recipients,
                                           has_owner_script(script->scripts, slot) ? RUNNER : HERE);
    syn_quota_charge_message(context, name.length + text.length);
    syn_check(context,
              recipient == HERE
                  ? post_here(script, slot, name, text)
                  : syn_post_message_as(script->world, &script->author, entity,
                                        recipient == ALL ? SYN_TO_ALL : SYN_TO_RUNNER, name, text));
    return 0;
}

static duk_ret_t invoke_action(duk_context *context) {
    syn_text name = syn_require_text(context, 0, "the action");
    syn_text text = syn_require_parameters(context, 1);
    syn_component component = syn_ref_handle(syn_this_component(context));
    syn_quota_charge_message(context, name.length + text.length);
    const syn_script *script = syn_script_of(context);
    syn_check(context, syn_invoke_action_as(script->world, &script->author, component, name, text));
    return 0;
}

const syn_member syn_entity_message_members[] = {
    {"subscribeToMessage", change_message_subscription, 2, SUBSCRIBE},
    {"unsubscribeFromMessage", change_message_subscription, 2, UNSUBSCRIBE},
    {"subscribeToPropertyChange", change_subscription_by_number, 3, SUBSCRIBE},
    {"unsubscribeFromPropertyChange", change_subscription_by_number, 3, UNSUBSCRIBE},
    {"postMessage", post_message, 3},
    {"onCall", syn_set_call_handler, 2},
    {"call", syn_make_call, 3},
    {NULL},
};

const syn_member syn_component_message_members[] = {
    {"subscribeToPropertyChange", change_subscription_of_component, 2, SUBSCRIBE},
    {"unsubscribeFromPropertyChange", change_subscription_of_component, 2, UNSUBSCRIBE},
    {"invokeAction", invoke_action, 2},
    {NULL},
};
