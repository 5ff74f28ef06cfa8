/* Writes changes, or whole entities, as operations.
 *
 * Operations refer to definitions, which gather in `definitions` and must reach the reader first.
 * Values wait, and are written column by column with their entities in order, so that most cost one
 * byte more than themselves. Running out of memory marks the output buffer as failed.
 */
#ifndef SYN_WIRE_ENCODER_H
#define SYN_WIRE_ENCODER_H

#include "wire/bytes.h"
#include "world/world.h"

/** An entity's id: the index of its prefix among the definitions, and its low 32 bits. */
typedef struct syn_reference {
    uint32_t prefix;
    uint32_t counter;
} syn_reference;

typedef struct syn_waiting_value {
    syn_reference entity;
    uint64_t component;
    syn_cell cell;
} syn_waiting_value;

typedef struct syn_defined_column {
    syn_value_type type;
    bool states_component;
    SYN_ARRAY(syn_waiting_value) waiting;
} syn_defined_column;

/** What a table of definitions last gave for a key, which is never 0. */
typedef struct syn_recent_definition {
    uint64_t key;
    uint32_t index;
} syn_recent_definition;

#define SYN_RECENT_DEFINITIONS 16U

typedef enum syn_audience {
    SYN_FOR_SERVER, /**< Requests. */
    SYN_FOR_PEERS,  /**< Effects. */
    SYN_FOR_STORAGE /**< Effects, without session entities. */
} syn_audience;

typedef struct syn_encoder {
    syn_world *world;
    syn_audience audience;
    syn_buffer definitions;
    syn_table prefixes;
    syn_id last_prefix; /**< With its index in the low 32 bits, while `prefixes` is not empty. */
    syn_table column_indices;
    syn_recent_definition recent_columns[SYN_RECENT_DEFINITIONS];
    SYN_ARRAY(syn_defined_column) columns;
    syn_table shapes;
    syn_recent_definition recent_shapes[SYN_RECENT_DEFINITIONS];
    uint32_t shape_count;
    uint32_t schema_version; /**< The world's, for which `shapes` holds. */
    SYN_ARRAY(uint32_t) busy_columns;
    uint32_t waiting_bytes;
    /* What a reader remembers from one operation to the next. */
    syn_reference previous;
    syn_peer creator;
    bool copied;
    bool initial;
} syn_encoder;

void syn_encoder_init(syn_encoder *encoder, syn_world *world, syn_audience audience);

/** Forgets all definitions and frees all memory. The encoder stays usable. */
void syn_encoder_reset(syn_encoder *encoder);

/** Has later adds define their shapes anew, as they must once a dispute has begun or ended. */
void syn_encoder_forget_shapes(syn_encoder *encoder);

/** Starts the operations of one record. `author` made the entities, unless they say otherwise. */
static inline void syn_encoder_begin(syn_encoder *encoder, syn_peer author) {
    encoder->previous = (syn_reference){0};
    encoder->creator = author;
    encoder->copied = encoder->initial = false;
}

/** Writes the waiting values. They go on waiting if that fails. */
void syn_encode_values(syn_encoder *encoder, syn_buffer *out);

void syn_encoder_drop_values(syn_encoder *encoder);

/** Writes VALUE entries, of which the last to each cell counts. */
void syn_encode_writes(syn_encoder *encoder, syn_buffer *out, const syn_entry *entries,
                       uint32_t count);

/** Writes a VALUE entry that is no blob at once, while no value waits. `*prefix` saves a lookup: it
 * is 0, or what this left there for the same entity since the last reset. */
void syn_encode_write_now(syn_encoder *encoder, syn_buffer *out, const syn_entry *entry,
                          uint32_t *prefix);

/** Whether an entry is a change or a condition that this audience is told of. */
bool syn_encoder_wants(const syn_encoder *encoder, const syn_entry *entry);

/** Writes the first of `count` entries, which it wants, and gives how many that took care of. */
uint32_t syn_encode_entry(syn_encoder *encoder, syn_buffer *out, const syn_entry *entries,
                          uint32_t count);

/** Writes a MESSAGE entry as a request. */
void syn_encode_message(syn_encoder *encoder, syn_buffer *out, const syn_entry *entry);

void syn_encode_reference(syn_encoder *encoder, syn_buffer *out, syn_id entity);

/** Says whether the values that follow are checked for their type only. */
void syn_encode_copied(syn_encoder *encoder, syn_buffer *out, bool copied);

/** Writes an entity as it is now, under `parent` or 0, without its components. */
void syn_encode_creation(syn_encoder *encoder, syn_buffer *out, uint32_t entity, uint32_t parent);

/** Writes a component with its values. */
void syn_encode_component(syn_encoder *encoder, syn_buffer *out, syn_ref component);

void syn_encode_removal(syn_encoder *encoder, syn_buffer *out, syn_ref component);
void syn_encode_name(syn_encoder *encoder, syn_buffer *out, uint32_t entity);

void syn_encode_parent(syn_encoder *encoder, syn_buffer *out, uint32_t entity, uint32_t parent);

/** Writes all entities, parents first. */
void syn_encode_world(syn_encoder *encoder, syn_buffer *out);

#endif
