#include "space/state.h"

void syn_era_init(syn_space *space) {
    space->era.number = syn_space_draw(space);
}

void syn_era_begin(syn_space *space, syn_peer restorer, uint32_t batch_era) {
    syn_era *era = &space->era;
    era->restorer = restorer;
    era->restorer_era = batch_era;
    for (uint32_t old = era->number; era->number == old;) {
        era->number = syn_space_draw(space);
    }
    syn_write_era(space, syn_news(space));
    syn_tell_all(space);
    syn_need_commit(space, SYN_COMMIT_SNAPSHOT); /* Nothing stored is of use any more. */
}

bool syn_era_is_over(const syn_space *space, syn_peer author, uint32_t batch_era) {
    const syn_era *era = &space->era;
    return batch_era != 0 && batch_era != era->number &&
           !(author == era->restorer && batch_era == era->restorer_era);
}

void syn_write_era(const syn_space *space, syn_buffer *out) {
    size_t start = syn_record_begin(out, SYN_RECORD_ERA);
    syn_write_number(out, space->era.number);
    syn_record_end(out, start);
}

void syn_era_save(const syn_space *space, syn_buffer *out) {
    syn_write_number(out, space->era.number);
    syn_write_number(out, space->era.restorer);
    syn_write_number(out, space->era.restorer_era);
}

void syn_era_load(syn_space *space, syn_reader *fields) {
    space->era.number = syn_read_u32(fields);
    space->era.restorer = syn_read_u32(fields);
    space->era.restorer_era = syn_read_u32(fields);
}
