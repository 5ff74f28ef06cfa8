/* The assets that a space's edits and values name. references.c owns this part. */
#ifndef SYN_SERVER_SPACE_REFERENCES_H
#define SYN_SERVER_SPACE_REFERENCES_H

#include "base/array.h"
#include "space/space.h"
#include "wire/bytes.h"

typedef SYN_ARRAY(syn_digest) syn_named_assets;

/** Keeps the assets that a batch names, for syn_space_take_named_assets. */
void syn_references_note_batch(syn_space *space, syn_reader batch);

#endif
