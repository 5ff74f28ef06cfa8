/* The figures of all spaces, added up. */
#include "hub/room.h"

static void add_totals(syn_space_counters *sum, const syn_space_counters *part) {
    sum->batches += part->batches;
    sum->groups_accepted += part->groups_accepted;
    sum->groups_refused += part->groups_refused;
    sum->bytes_received += part->bytes_received;
    sum->bytes_sent += part->bytes_sent;
    sum->messages_sent += part->messages_sent;
    sum->commits += part->commits;
    sum->bytes_committed += part->bytes_committed;
    sum->snapshots_sent += part->snapshots_sent;
    sum->resyncs += part->resyncs;
    sum->links_ended += part->links_ended;
    sum->upkeep_steps += part->upkeep_steps;
}

void syn_hub_keep_totals(syn_hub *hub, const syn_space *space) {
    syn_space_counters last = syn_space_count(space);
    add_totals(&hub->counters.spaces, &last);
}

bool syn_room_has_counters(const room *self) {
    return self->name[0] && self->space && self->state != ROOM_LOADING;
}

syn_hub_counters syn_hub_count(const syn_hub *hub) {
    syn_hub_counters sum = hub->counters;
    const room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        if (syn_room_has_counters(each)) {
            syn_space_counters part = syn_space_count(each->space);
            add_totals(&sum.spaces, &part);
            sum.spaces.links += part.links;
            sum.spaces.sessions += part.sessions;
            sum.spaces.entities += part.entities;
            sum.spaces.backlog_bytes += part.backlog_bytes;
            sum.loaded += each->state == ROOM_OPEN;
        }
    }
    return sum;
}
