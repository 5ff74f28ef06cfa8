#include "rules/holds.h"

void syn_holds_free(syn_holds *holds) {
    syn_free(holds->all.items);
    syn_table_free(&holds->by_entity);
    *holds = (syn_holds){.by_entity = holds->by_entity};
}

syn_hold *syn_holds_first(const syn_holds *holds, syn_id entity) {
    const uint64_t *first = syn_table_find(&holds->by_entity, entity.high, entity.low);
    return first ? &holds->all.items[*first - 1] : NULL;
}

syn_hold *syn_holds_next(const syn_holds *holds, const syn_hold *hold) {
    return hold->next ? &holds->all.items[hold->next - 1] : NULL;
}

uint32_t syn_holds_count(const syn_holds *holds, syn_id entity) {
    uint32_t count = 0;
    for (const syn_hold *hold = syn_holds_first(holds, entity); hold;
         hold = syn_holds_next(holds, hold)) {
        count++;
    }
    return count;
}

syn_hold *syn_holds_find(const syn_holds *holds, syn_id entity, syn_type_id type_id) {
    syn_hold *hold = syn_holds_first(holds, entity);
    while (hold && hold->type_id != type_id) {
        hold = syn_holds_next(holds, hold);
    }
    return hold;
}

static uint32_t link_to(const syn_holds *holds, const syn_hold *hold) {
    return (uint32_t)(hold - holds->all.items) + 1;
}

static void remove_hold(syn_holds *holds, syn_hold *hold) {
    syn_id entity = hold->entity;
    syn_hold *earlier = syn_holds_first(holds, entity);
    if (earlier != hold) {
        while (earlier->next != link_to(holds, hold)) {
            earlier = &holds->all.items[earlier->next - 1];
        }
        earlier->next = hold->next;
    } else if (hold->next) {
        *syn_table_find(&holds->by_entity, entity.high, entity.low) = hold->next;
    } else {
        syn_table_remove(&holds->by_entity, entity.high, entity.low);
    }
    *hold = (syn_hold){.next = holds->first_free};
    holds->first_free = link_to(holds, hold);
}

static syn_hold *add_hold(syn_holds *holds, syn_id entity) {
    if (!SYN_RESERVE(holds->all, 1) || !syn_table_reserve(&holds->by_entity, 1)) {
        return NULL;
    }
    uint32_t link = holds->first_free ? holds->first_free : holds->all.count + 1;
    if (holds->first_free) {
        holds->first_free = holds->all.items[link - 1].next;
    } else {
        holds->all.count++;
    }
    const uint64_t *first = syn_table_find(&holds->by_entity, entity.high, entity.low);
    holds->all.items[link - 1].next = first ? (uint32_t)*first : 0;
    syn_table_put(&holds->by_entity, entity.high, entity.low, link);
    return &holds->all.items[link - 1];
}

bool syn_holds_put(syn_holds *holds, const syn_hold *hold) {
    syn_hold fresh = {
        .entity = hold->entity, .type_id = hold->type_id, .epoch = hold->epoch, .peer = hold->peer};
    syn_hold *place = syn_holds_find(holds, fresh.entity, fresh.type_id);
    if (fresh.peer == 0) {
        if (place) {
            remove_hold(holds, place);
        }
        return true;
    }
    holds->type_bits =
        (syn_holds_empty(holds) ? 0 : holds->type_bits) | syn_type_bit(fresh.type_id);
    if (!place) {
        place = add_hold(holds, fresh.entity);
    }
    if (place) {
        fresh.next = place->next;
        *place = fresh;
    }
    return place != NULL;
}

void syn_write_hold(syn_buffer *out, syn_record_kind kind, const syn_hold *hold) {
    size_t record = syn_record_begin(out, kind);
    syn_write_id(out, hold->entity);
    syn_write_number(out, hold->type_id);
    syn_write_number(out, hold->peer);
    syn_write_number(out, hold->epoch);
    syn_record_end(out, record);
}

syn_hold syn_read_hold(syn_reader *fields) {
    syn_hold hold = {.entity = syn_read_id(fields)};
    hold.type_id = syn_read_at_most(fields, SYN_RUNNER_TYPE);
    hold.peer = syn_read_u32(fields);
    hold.epoch = syn_read_number(fields);
    return hold;
}
