/* The number that changes when a space is restored, so that older edits are refused. It belongs to
 * era.c. */
#ifndef SYN_SERVER_SPACE_ERA_H
#define SYN_SERVER_SPACE_ERA_H

#include "space/space.h"
#include "wire/bytes.h"

typedef struct syn_era {
    uint32_t number;
    syn_peer restorer; /**< Its batches of `restorer_era` follow its restore, so they stand. */
    uint32_t restorer_era;
} syn_era;

void syn_era_init(syn_space *space);

/** Call it when a batch, made in `batch_era`, has restored the space. */
void syn_era_begin(syn_space *space, syn_peer restorer, uint32_t batch_era);

/** Whether a batch was made before a restore. */
bool syn_era_is_over(const syn_space *space, syn_peer author, uint32_t batch_era);

/** Writes the record that peers get. */
void syn_write_era(const syn_space *space, syn_buffer *out);

/** Its fields in the stored COUNTERS record. */
void syn_era_save(const syn_space *space, syn_buffer *out);
void syn_era_load(syn_space *space, syn_reader *fields);

#endif
