/* What scripts learn of peers: who has called or sent a message, and who joins and leaves. */
#include "base/identity.h"
#include "script/api.h"

enum { JOIN, LEAVE };

static void define_text(duk_context *context, const char *name, syn_text text) {
    duk_push_string(context, name);
    syn_push_text(context, text);
    syn_define_value(context);
}

static void push_peer(duk_context *context, syn_peer peer, syn_role role, syn_text user) {
    duk_push_object(context);
    duk_push_string(context, "peer");
    duk_push_number(context, peer);
    syn_define_value(context);
    define_text(context, "user", user);
    define_text(context, "role", syn_text_of(syn_role_name(role)));
}

void syn_push_caller(duk_context *context, const syn_caller *caller) {
    push_peer(context, caller->peer, caller->role, syn_blob_text(caller->user));
    duk_push_string(context, "groups");
    duk_push_array(context);
    syn_text rest = syn_blob_text(caller->groups);
    syn_text name;
    for (uint32_t count = 0; syn_groups_next(&rest, &name); count++) {
        duk_push_uint(context, count);
        syn_push_text(context, name);
        syn_define_value(context);
    }
    syn_define_value(context);
}

static duk_ret_t set_callback(duk_context *context) {
    syn_script *script = syn_script_of(context);
    bool is_join = duk_get_current_magic(context) == JOIN;
    syn_held callback = syn_hold_callback(context, 0);
    syn_held *place = is_join ? &script->peers.on_join : &script->peers.on_leave;
    syn_held former = *place;
    *place = callback;
    if (is_join) {
        syn_table_free(&script->peers.told);
        script->peers.must_list = true;
        syn_script_wake(script);
    }
    syn_let_go(context, former);
    return 0;
}

const syn_member syn_peer_members[] = {
    {"onJoin", set_callback, 1, JOIN},
    {"onLeave", set_callback, 1, LEAVE},
    {NULL},
};

void syn_script_peers_free(syn_script *script) {
    syn_table_free(&script->peers.told);
    script->peers = (syn_script_peers){0};
}

typedef struct news {
    const syn_peer_info *peer;
    syn_held callback;
} news;

static duk_ret_t call_back(duk_context *context, void *argument) {
    const syn_peer_info *peer = ((const news *)argument)->peer;
    syn_table *told = &syn_script_of(context)->peers.told;
    syn_check_allocated(context, !peer->connected || syn_table_put(told, peer->peer, 0, true));
    syn_push_held(context, ((const news *)argument)->callback);
    push_peer(context, peer->peer, peer->role, peer->user);
    define_text(context, "name", peer->name);
    duk_call(context, 1);
    return 0;
}

void syn_script_tell_of_peer(syn_script *script, const syn_peer_info *peer) {
    syn_script_peers *peers = &script->peers;
    news told = {peer, peer->connected ? peers->on_join : peers->on_leave};
    if (!peer->connected) {
        syn_table_remove(&peers->told, peer->peer, 0);
    }
    if (told.callback && !syn_table_find(&peers->told, peer->peer, 0)) {
        syn_script_call(script, call_back, &told);
    }
}

/* Offline, the one peer is the world itself. */
static bool player_at(const syn_election *election, uint32_t index, syn_peer_info *out_peer) {
    *out_peer = (syn_peer_info){
        .role = SYN_ROLE_ADMIN, .connected = true, .user = {"", 0}, .name = {"", 0}};
    return election->player_at ? election->player_at(election->self, index, out_peer) : index == 0;
}

void syn_script_list_peers(syn_script *script, uint64_t deadline) {
    syn_peer_info peer;
    script->peers.must_list = false;
    for (uint32_t index = 0; player_at(&script->scripts->election, index, &peer); index++) {
        if (syn_work_clock_read(&script->sandbox.clock) > deadline) {
            script->peers.must_list = script->peers.on_join != 0;
            return;
        }
        if (peer.connected) {
            syn_script_tell_of_peer(script, &peer);
        }
    }
}
