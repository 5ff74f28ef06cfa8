/* Publishing by use: the definitions that an admin has sent, until an accepted edit uses them.
 * They outlast their batch, since a peer sends each once, and that edit may be refused. */
#ifndef SYN_SERVER_SPACE_OFFERS_H
#define SYN_SERVER_SPACE_OFFERS_H

#include "space/space.h"
#include "wire/bytes.h"

typedef struct syn_offered_type {
    syn_engine *engine; /**< It holds a reference. */
    const syn_type *type;
    bool is_used;
} syn_offered_type;

/** One link's. They belong to offers.c. */
typedef struct syn_offers {
    SYN_ARRAY(syn_offered_type) types;
    syn_table indexes;  /**< From typeIds. */
    syn_engine *backup; /**< The schema that an import brings whole, or NULL. */
    bool is_backup_used;
} syn_offers;

void syn_offers_free(syn_offers *offers);

/** Before a batch runs, keeps its definitions, if its link may publish by use. Ends the link and
 * gives false if one has an access rule that the space cannot take. */
bool syn_offers_read(syn_link *link, syn_reader records);

bool syn_offers_have(const syn_offers *offers, syn_type_id type_id);

/** Notes what a group has used, whose entries are the journal's from `first` on. */
void syn_offers_note_group(syn_offers *offers, const syn_world *world, uint32_t first,
                           bool is_accepted);

/** Drops offers that were used, and gives the schema that they make, or NULL once none adds
 * anything. The caller destroys it, and has the space take it before asking again. */
syn_engine *syn_offers_take_used(syn_offers *offers, syn_space *space);

#endif
