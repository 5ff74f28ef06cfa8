#include "wire/encoder.h"

#include "schema/validate.h"
#include "world/change_set.h"
#include "world/merge.h"

enum {
    /* A column is defined once for each of these component ids, which then cost no byte. */
    IMPLIED_COMPONENT_IDS = 16,
    /* This bounds an operation, after which a job frees the bytes that it has read. */
    MAX_WAITING_BYTES = 1 << 20,
    BYTES_OF_A_VALUE = 16,
    ENTRIES_AHEAD = 16,
    FEWEST_FOR_RADIX_SORT = 48,
    DIGITS = 1 << 9
};

void syn_encoder_init(syn_encoder *encoder, syn_world *world, syn_audience audience) {
    *encoder = (syn_encoder){.world = world, .audience = audience};
    encoder->prefixes.seed = world->entities.seed;
}

void syn_encoder_reset(syn_encoder *encoder) {
    syn_encoder_drop_values(encoder);
    for (uint32_t index = 0; index < encoder->columns.count; index++) {
        syn_free(encoder->columns.items[index].waiting.items);
    }
    syn_free(encoder->columns.items);
    syn_free(encoder->busy_columns.items);
    syn_buffer_free(&encoder->definitions);
    syn_table_free(&encoder->prefixes);
    syn_table_free(&encoder->column_indices);
    syn_table_free(&encoder->shapes);
    syn_encoder_init(encoder, encoder->world, encoder->audience);
}

void syn_encoder_forget_shapes(syn_encoder *encoder) {
    syn_table_free(&encoder->shapes);
    memset(encoder->recent_shapes, 0, sizeof encoder->recent_shapes);
}

/* Definitions. */

/* Ends a definition and enters it in its table, or leaves no trace of it. */
static bool define(syn_encoder *encoder, size_t start, syn_table *table, uint64_t high,
                   uint64_t low, uint32_t index) {
    syn_record_end(&encoder->definitions, start);
    if (encoder->definitions.failed || !syn_table_put(table, high, low, index)) {
        syn_buffer_rewind(&encoder->definitions, start);
        return false;
    }
    return true;
}

SYN_NOINLINE static bool switch_prefix(syn_encoder *encoder, uint64_t high, uint64_t middle) {
    const uint64_t *found = syn_table_find(&encoder->prefixes, high, middle);
    uint32_t index = found ? (uint32_t)*found : encoder->prefixes.count;
    if (!found) {
        size_t start = syn_record_begin(&encoder->definitions, SYN_RECORD_PREFIX);
        syn_write_fixed(&encoder->definitions, high, 8);
        syn_write_fixed(&encoder->definitions, middle, 4);
        if (!define(encoder, start, &encoder->prefixes, high, middle, index)) {
            return false;
        }
    }
    encoder->last_prefix = (syn_id){high, middle << 32 | index};
    return true;
}

static inline bool refer(syn_encoder *encoder, syn_id id, syn_reference *out_reference) {
    uint64_t middle = id.low >> 32;
    bool is_last = encoder->prefixes.count > 0 && encoder->last_prefix.high == id.high &&
                   encoder->last_prefix.low >> 32 == middle;
    if (!is_last && !switch_prefix(encoder, id.high, middle)) {
        return false;
    }
    *out_reference = (syn_reference){(uint32_t)encoder->last_prefix.low, (uint32_t)id.low};
    return true;
}

static syn_recent_definition *recent_for(syn_recent_definition *recent, uint64_t key) {
    return &recent[(key ^ key >> 46) % SYN_RECENT_DEFINITIONS];
}

SYN_NOINLINE static bool define_column(syn_encoder *encoder, const syn_pool *pool,
                                       const syn_column *column, uint64_t implied, uint64_t key) {
    if (!SYN_RESERVE(encoder->columns, 1)) {
        return false;
    }
    syn_buffer *out = &encoder->definitions;
    size_t start = syn_record_begin(out, SYN_RECORD_COLUMN);
    syn_write_number(out, pool->type_id);
    syn_write_number(out, column->key);
    syn_write_number(out, column->type);
    syn_write_number(out, implied);
    if (!define(encoder, start, &encoder->column_indices, key, 0, encoder->columns.count)) {
        return false;
    }
    encoder->columns.items[encoder->columns.count++] =
        (syn_defined_column){.type = column->type, .states_component = implied == 0};
    return true;
}

static bool column_index(syn_encoder *encoder, syn_ref component, const syn_column *column,
                         uint32_t *out_index) {
    uint64_t id = syn_ref_id(component);
    uint64_t implied = id < IMPLIED_COMPONENT_IDS ? id + 1 : 0;
    uint64_t key = (uint64_t)(component.pool->index + 1) << 48 | implied << 32 | column->index;
    syn_recent_definition *recent = recent_for(encoder->recent_columns, key);
    if (recent->key != key) {
        const uint64_t *found = syn_table_find(&encoder->column_indices, key, 0);
        if (!found && !define_column(encoder, component.pool, column, implied, key)) {
            return false;
        }
        *recent =
            (syn_recent_definition){key, found ? (uint32_t)*found : encoder->columns.count - 1};
    }
    *out_index = recent->index;
    return true;
}

SYN_NOINLINE static bool find_shape(syn_encoder *encoder, const syn_pool *pool,
                                    uint32_t *out_index) {
    const uint64_t *found = syn_table_find(&encoder->shapes, pool->index, 0);
    *out_index = found ? (uint32_t)*found : encoder->shape_count;
    if (found) {
        return true;
    }
    syn_buffer *out = &encoder->definitions;
    size_t start = syn_record_begin(out, SYN_RECORD_SHAPE);
    syn_write_number(out, pool->type_id);
    syn_write_text(out, pool->type ? pool->type->id : (syn_text){"", 0});
    for (uint32_t index = 0; index < pool->known_count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (!column->shadowed) {
            syn_write_number(out, column->key);
            syn_write_number(out, column->type);
            syn_write_cell(out, column->type, column->default_cell);
        }
    }
    if (!define(encoder, start, &encoder->shapes, pool->index, 0, *out_index)) {
        return false;
    }
    encoder->shape_count++;
    return true;
}

static bool shape_index(syn_encoder *encoder, const syn_pool *pool, uint32_t *out_index) {
    if (encoder->schema_version != encoder->world->schemas.version) {
        encoder->schema_version = encoder->world->schemas.version;
        syn_encoder_forget_shapes(encoder);
    }
    syn_recent_definition *recent = recent_for(encoder->recent_shapes, pool->index + 1);
    if (recent->key != pool->index + 1) {
        if (!find_shape(encoder, pool, out_index)) {
            return false;
        }
        *recent = (syn_recent_definition){pool->index + 1, *out_index};
    }
    *out_index = recent->index;
    return true;
}

/* References. */

static void write_reference(syn_encoder *encoder, syn_buffer *out, syn_reference reference) {
    syn_reference previous = encoder->previous;
    if (reference.prefix == previous.prefix && reference.counter >= previous.counter) {
        syn_write_number(out, (uint64_t)(reference.counter - previous.counter) << 1);
    } else {
        syn_write_number(out, (uint64_t)reference.prefix << 1 | 1);
        syn_write_number(out, reference.counter);
    }
    encoder->previous = reference;
}

void syn_encode_reference(syn_encoder *encoder, syn_buffer *out, syn_id entity) {
    syn_reference reference;
    if (refer(encoder, entity, &reference)) {
        write_reference(encoder, out, reference);
    } else {
        out->failed = true;
    }
}

static void write_entity(syn_encoder *encoder, syn_buffer *out, uint32_t entity) {
    syn_encode_reference(encoder, out, syn_slot_id(&encoder->world->entities, entity));
}

static void write_operation(syn_encoder *encoder, syn_buffer *out, uint32_t code, uint32_t entity) {
    syn_buffer_append_byte(out, (uint8_t)code);
    write_entity(encoder, out, entity);
}

/* Values. */

static bool add_value(syn_encoder *encoder, uint32_t entity, syn_ref component,
                      const syn_column *column, syn_cell cell) {
    syn_reference reference;
    uint32_t index = 0;
    if (!refer(encoder, syn_slot_id(&encoder->world->entities, entity), &reference) ||
        !column_index(encoder, component, column, &index)) {
        return false;
    }
    syn_defined_column *defined = &encoder->columns.items[index];
    if (!SYN_RESERVE(defined->waiting, 1) ||
        (defined->waiting.count == 0 && !SYN_PUSH(encoder->busy_columns, index))) {
        return false;
    }
    if (column->is_blob) {
        encoder->waiting_bytes += syn_blob_text(syn_blob_retain(cell.blob)).length;
    }
    defined->waiting.items[defined->waiting.count++] =
        (syn_waiting_value){reference, syn_ref_id(component), cell};
    encoder->waiting_bytes += BYTES_OF_A_VALUE;
    return true;
}

void syn_encoder_drop_values(syn_encoder *encoder) {
    for (uint32_t busy = 0; busy < encoder->busy_columns.count; busy++) {
        syn_defined_column *defined = &encoder->columns.items[encoder->busy_columns.items[busy]];
        for (uint32_t index = 0; syn_is_blob_type(defined->type) && index < defined->waiting.count;
             index++) {
            syn_blob_release(defined->waiting.items[index].cell.blob);
        }
        defined->waiting.count = 0;
    }
    encoder->busy_columns.count = 0;
    encoder->waiting_bytes = 0;
}

static uint64_t rank_of(const syn_waiting_value *value) {
    return (uint64_t)value->entity.prefix << 32 | value->entity.counter;
}

static void insertion_sort(syn_waiting_value *values, uint32_t count) {
    for (uint32_t index = 1; index < count; index++) {
        syn_waiting_value value = values[index];
        uint32_t place = index;
        for (; place > 0 && rank_of(&values[place - 1]) > rank_of(&value); place--) {
            values[place] = values[place - 1];
        }
        values[place] = value;
    }
}

static void sort_by_digit(const syn_waiting_value *from, syn_waiting_value *to, uint32_t count,
                          uint32_t shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t index = 0; index < count; index++) {
        starts[(rank_of(&from[index]) >> shift) % DIGITS + 1]++;
    }
    for (uint32_t digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (uint32_t index = 0; index < count; index++) {
        to[starts[(rank_of(&from[index]) >> shift) % DIGITS]++] = from[index];
    }
}

/* Stable, so that the last write to a cell stays the last. The order only saves bytes, so without
 * memory the values stay as they are. */
static void sort_values(syn_defined_column *defined) {
    syn_waiting_value *values = defined->waiting.items;
    uint32_t count = defined->waiting.count;
    if (count < FEWEST_FOR_RADIX_SORT) {
        insertion_sort(values, count);
        return;
    }
    uint64_t differing = 0;
    bool is_sorted = true;
    for (uint32_t index = 1; index < count; index++) {
        differing |= rank_of(&values[index]) ^ rank_of(values);
        is_sorted &= rank_of(&values[index - 1]) <= rank_of(&values[index]);
    }
    syn_waiting_value *spare = NULL;
    if (is_sorted || !syn_resize(&spare, defined->waiting.capacity, sizeof *spare)) {
        return;
    }
    while (differing) {
        uint32_t shift = syn_lowest_bit(differing);
        sort_by_digit(values, spare, count, shift);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        defined->waiting.items = spare;
        spare = values;
        values = defined->waiting.items;
    }
    syn_free(spare);
}

static bool is_overwritten(const syn_defined_column *defined, uint32_t index) {
    const syn_waiting_value *value = &defined->waiting.items[index];
    return index + 1 < defined->waiting.count && rank_of(value) == rank_of(value + 1) &&
           value->component == value[1].component;
}

static void write_values_head(syn_buffer *out, uint32_t column, uint32_t count) {
    if (count == 1 && column <= UINT8_MAX - SYN_OP_VALUE) {
        syn_buffer_append_byte(out, (uint8_t)(SYN_OP_VALUE + column));
    } else {
        syn_buffer_append_byte(out, SYN_OP_VALUES);
        syn_write_number(out, column);
        syn_write_number(out, count);
    }
}

static inline void write_waiting(syn_encoder *encoder, syn_buffer *out,
                                 const syn_defined_column *defined,
                                 const syn_waiting_value *value) {
    write_reference(encoder, out, value->entity);
    if (defined->states_component) {
        syn_write_number(out, value->component);
    }
    syn_write_cell(out, defined->type, value->cell);
}

static void write_column(syn_encoder *encoder, syn_buffer *out, uint32_t column) {
    const syn_defined_column *defined = &encoder->columns.items[column];
    uint32_t count = 0;
    for (uint32_t index = 0; index < defined->waiting.count; index++) {
        count += !is_overwritten(defined, index);
    }
    write_values_head(out, column, count);
    for (uint32_t index = 0; index < defined->waiting.count; index++) {
        if (!is_overwritten(defined, index)) {
            write_waiting(encoder, out, defined, &defined->waiting.items[index]);
        }
    }
}

SYN_NOINLINE void syn_encode_values(syn_encoder *encoder, syn_buffer *out) {
    for (uint32_t busy = 0; busy < encoder->busy_columns.count; busy++) {
        sort_values(&encoder->columns.items[encoder->busy_columns.items[busy]]);
        write_column(encoder, out, encoder->busy_columns.items[busy]);
    }
    if (!out->failed) {
        syn_encoder_drop_values(encoder);
    }
}

static void write_value(syn_encoder *encoder, syn_buffer *out, uint32_t entity, syn_ref component,
                        const syn_column *column, syn_cell cell) {
    if (out->failed || !add_value(encoder, entity, component, column, cell)) {
        out->failed = true;
    } else if (encoder->waiting_bytes >= MAX_WAITING_BYTES) {
        syn_encode_values(encoder, out);
    }
}

SYN_FLATTEN void syn_encode_writes(syn_encoder *encoder, syn_buffer *out, const syn_entry *entries,
                                   uint32_t count) {
    const syn_world *world = encoder->world;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (entries + count - entry > ENTRIES_AHEAD) {
            const syn_slot *slot = &world->entities.slots[entry[ENTRIES_AHEAD].entity];
            SYN_PREFETCH(&slot->prefix);
            SYN_PREFETCH(&slot->counter);
            SYN_PREFETCH(syn_row_of(syn_entry_component(world, &entry[ENTRIES_AHEAD])));
        }
        write_value(encoder, out, entry->entity, syn_entry_component(world, entry),
                    syn_entry_column(world, entry), entry->after.cell);
    }
    syn_encode_values(encoder, out);
}

SYN_FLATTEN void syn_encode_write_now(syn_encoder *encoder, syn_buffer *out, const syn_entry *entry,
                                      uint32_t *prefix) {
    const syn_entities *entities = &encoder->world->entities;
    syn_ref component = syn_entry_component(encoder->world, entry);
    syn_waiting_value value = {{*prefix - 1, entities->slots[entry->entity].counter},
                               syn_ref_id(component),
                               entry->after.cell};
    uint32_t column = 0;
    SYN_ASSERT(encoder->busy_columns.count == 0 || out->failed);
    if ((!*prefix && !refer(encoder, syn_slot_id(entities, entry->entity), &value.entity)) ||
        !column_index(encoder, component, syn_entry_column(encoder->world, entry), &column)) {
        out->failed = true;
        return;
    }
    *prefix = value.entity.prefix + 1;
    write_values_head(out, column, 1);
    write_waiting(encoder, out, &encoder->columns.items[column], &value);
}

/* An operation that holds for the values after it. */
static void write_mode(syn_encoder *encoder, syn_buffer *out, uint8_t code, bool *mode,
                       bool wanted) {
    if (wanted != *mode) {
        syn_encode_values(encoder, out);
        syn_buffer_append_byte(out, code);
        syn_buffer_append_byte(out, wanted);
        *mode = wanted;
    }
}

void syn_encode_copied(syn_encoder *encoder, syn_buffer *out, bool copied) {
    write_mode(encoder, out, SYN_OP_COPIED, &encoder->copied, copied);
}

/* Operations on one cell, which come after the values that wait for its column. */

static void write_cell_operation(syn_encoder *encoder, syn_buffer *out, uint8_t code,
                                 syn_ref component, const syn_column *column) {
    uint32_t index = 0;
    if (!column_index(encoder, component, column, &index)) {
        out->failed = true;
        return;
    }
    if (encoder->columns.items[index].waiting.count > 0) {
        syn_encode_values(encoder, out);
    }
    syn_buffer_append_byte(out, code);
    syn_write_number(out, index);
    write_entity(encoder, out, syn_row_of(component)->entity);
    if (encoder->columns.items[index].states_component) {
        syn_write_number(out, syn_ref_id(component));
    }
}

static void write_with_ids(syn_buffer *out, const syn_column *column, syn_cell cell) {
    syn_write_cell(out, column->type, cell);
    if (syn_is_list_type(column->type)) {
        syn_write_text(out, syn_blob_text(syn_blob_tag(cell.blob)));
    }
}

SYN_NOINLINE static void write_list(syn_encoder *encoder, syn_buffer *out, syn_ref component,
                                    const syn_column *column, syn_cell cell) {
    write_cell_operation(encoder, out, SYN_OP_LIST, component, column);
    write_with_ids(out, column, cell);
}

static inline void write_whole(syn_encoder *encoder, syn_buffer *out, uint32_t entity,
                               syn_ref component, const syn_column *column, syn_cell cell) {
    if (syn_has_item_ids(column, cell)) {
        write_list(encoder, out, component, column, cell);
    } else {
        write_value(encoder, out, entity, component, column, cell);
    }
}

SYN_NOINLINE static void write_difference(syn_encoder *encoder, syn_buffer *out,
                                          const syn_entry *entry) {
    const syn_column *column = syn_entry_column(encoder->world, entry);
    syn_difference difference = syn_entry_difference(entry);
    bool is_request = encoder->audience == SYN_FOR_SERVER;
    bool falls_back = is_request && (!column->is_blob || (entry->flags & SYN_ENTRY_WAS_DEFAULT));
    write_cell_operation(encoder, out, SYN_OP_DIFFERENCE,
                         syn_entry_component(encoder->world, entry), column);
    syn_write_number(out,
                     (is_request && difference.is_required ? SYN_DIFFERENCE_REQUIRED : 0U) |
                         (is_request && difference.is_assigned ? SYN_DIFFERENCE_ASSIGNED : 0U) |
                         (difference.is_placed ? SYN_DIFFERENCE_PLACED : 0U) |
                         (falls_back ? SYN_DIFFERENCE_FALLBACK : 0U));
    if (falls_back) {
        syn_write_cell(out, column->type, column->default_cell);
    }
    write_with_ids(out, column, difference.added);
    if (column->is_blob) {
        syn_write_text(out, syn_blob_text(difference.removed));
    }
}

SYN_NOINLINE static void write_value_condition(syn_encoder *encoder, syn_buffer *out,
                                               const syn_entry *entry) {
    const syn_blob *keys = entry->before.cell.blob;
    write_cell_operation(encoder, out, keys ? SYN_OP_REQUIRE_KEYS : SYN_OP_REQUIRE_VALUE,
                         syn_entry_component(encoder->world, entry),
                         syn_entry_column(encoder->world, entry));
    syn_buffer_append_byte(out, (entry->flags & SYN_ENTRY_WAS_DEFAULT) != 0);
    syn_write_fixed(out, entry->after.cell.words[1], 8);
    if (keys) {
        syn_write_text(out, syn_blob_text(keys));
    }
}

static void write_entity_condition(syn_encoder *encoder, syn_buffer *out, const syn_entry *entry) {
    bool has_aspect = entry->row != SYN_ASPECT_EXISTENCE;
    write_operation(encoder, out, has_aspect ? SYN_OP_REQUIRE_ASPECT : SYN_OP_REQUIRE_ENTITY,
                    entry->entity);
    if (has_aspect) {
        syn_write_number(out, entry->row);
        syn_write_fixed(out, entry->after.cell.words[1], 8);
    }
}

/* Structure. */

static bool knows_entity(const syn_encoder *encoder, uint32_t entity) {
    syn_lifetime lifetime = syn_slot_lifetime(&encoder->world->entities, entity);
    return entity && (encoder->audience == SYN_FOR_STORAGE ? lifetime == SYN_LIFETIME_PERSISTENT
                                                           : lifetime != SYN_LIFETIME_LOCAL);
}

static void write_create(syn_encoder *encoder, syn_buffer *out, uint32_t entity,
                         syn_lifetime lifetime, syn_peer creator, syn_text name, uint32_t parent) {
    if (encoder->audience != SYN_FOR_SERVER && creator != encoder->creator) {
        syn_buffer_append_byte(out, SYN_OP_CREATOR);
        syn_write_number(out, creator);
        encoder->creator = creator;
    }
    uint32_t flags = (lifetime == SYN_LIFETIME_SESSION ? SYN_CREATE_SESSION : 0U) |
                     (name.length ? SYN_CREATE_NAMED : 0U) |
                     (knows_entity(encoder, parent) ? SYN_CREATE_CHILD : 0U);
    write_operation(encoder, out, SYN_OP_CREATE + flags, entity);
    if (flags & SYN_CREATE_NAMED) {
        syn_write_text(out, name);
    }
    if (flags & SYN_CREATE_CHILD) {
        write_entity(encoder, out, parent);
    }
}

void syn_encode_parent(syn_encoder *encoder, syn_buffer *out, uint32_t entity, uint32_t parent) {
    bool has_parent = knows_entity(encoder, parent);
    write_operation(encoder, out, has_parent ? SYN_OP_PARENT : SYN_OP_UNPARENT, entity);
    if (has_parent) {
        write_entity(encoder, out, parent);
    }
}

static void write_move(syn_encoder *encoder, syn_buffer *out, const syn_entry *entry) {
    uint32_t next = entry->after.place.next_shared;
    if (!knows_entity(encoder, entry->after.parent) || !knows_entity(encoder, next)) {
        syn_encode_parent(encoder, out, entry->entity, entry->after.parent);
        return;
    }
    write_operation(encoder, out, SYN_OP_PLACE, entry->entity);
    write_entity(encoder, out, entry->after.parent);
    write_entity(encoder, out, next);
}

/* `number` may be UINT32_MAX, to leave the choice to the server. */
static void write_add(syn_encoder *encoder, syn_buffer *out, uint32_t entity, syn_ref component,
                      uint32_t number, syn_text name) {
    uint32_t shape = 0;
    if (!shape_index(encoder, component.pool, &shape)) {
        out->failed = true;
    }
    write_operation(encoder, out, name.length ? SYN_OP_ADD_NAMED : SYN_OP_ADD, entity);
    syn_write_number(out, shape);
    syn_write_number(out, syn_ref_id(component));
    syn_write_number(out, number == UINT32_MAX ? 0 : number + 1);
    if (name.length) {
        syn_write_text(out, name);
    }
}

bool syn_encoder_wants(const syn_encoder *encoder, const syn_entry *entry) {
    if (entry->kind >= SYN_ENTRY_MESSAGE ||
        (entry->flags & (SYN_ENTRY_IMPLIED | SYN_ENTRY_IS_ABSENT))) {
        return false;
    }
    return encoder->audience == SYN_FOR_SERVER ? syn_entry_is_shared(encoder->world, entry)
                                               : knows_entity(encoder, entry->entity);
}

/* A name or a parent inside a CREATE counts only if that makes the entity. For an entity that the
 * server may have, that is right for those given to the ensure, and for no later one. */
static bool continues(const syn_encoder *encoder, const syn_entry *entries, uint32_t count,
                      uint32_t index, syn_entry_kind kind) {
    bool may_exist = encoder->audience == SYN_FOR_SERVER &&
                     syn_slot_is_derived(&encoder->world->entities, entries->entity);
    return index < count && entries[index].kind == kind &&
           entries[index].entity == entries->entity &&
           !(entries[index].flags & SYN_ENTRY_IMPLIED) &&
           (!may_exist || (entries[index].flags & SYN_ENTRY_INITIAL));
}

static uint32_t write_creation(syn_encoder *encoder, syn_buffer *out, const syn_entry *entries,
                               uint32_t count) {
    uint32_t used = 1;
    const syn_name *name = NULL;
    uint32_t parent = 0;
    if (continues(encoder, entries, count, used, SYN_ENTRY_NAME)) {
        name = entries[used++].after.name;
    }
    if (continues(encoder, entries, count, used, SYN_ENTRY_PARENT) &&
        !entries[used].after.place.next_shared) {
        parent = entries[used++].after.parent;
    }
    write_create(encoder, out, entries->entity, entries->after.maker.lifetime,
                 entries->after.maker.creator, syn_name_text(name), parent);
    return used;
}

static bool is_required(const syn_encoder *encoder, const syn_entry *entry) {
    return encoder->audience == SYN_FOR_SERVER && (entry->flags & SYN_ENTRY_REQUIRED);
}

static void write_removal(syn_encoder *encoder, syn_buffer *out, uint32_t code, syn_ref component) {
    syn_encode_values(encoder, out);
    write_operation(encoder, out, code, syn_row_of(component)->entity);
    syn_write_number(out, component.pool->type_id);
    syn_write_number(out, syn_ref_id(component));
}

static void write_component_entry(syn_encoder *encoder, syn_buffer *out, const syn_entry *entry) {
    syn_ref component = syn_entry_component(encoder->world, entry);
    bool is_request = encoder->audience == SYN_FOR_SERVER;
    bool copied = entry->flags & SYN_ENTRY_COPIED;
    if (entry->kind == SYN_ENTRY_VALUE) {
        syn_encode_copied(encoder, out, is_request && copied);
        write_mode(encoder, out, SYN_OP_INITIAL, &encoder->initial,
                   is_request && (entry->flags & SYN_ENTRY_INITIAL));
        write_whole(encoder, out, entry->entity, component, syn_entry_column(encoder->world, entry),
                    entry->after.cell);
    } else if (entry->kind == SYN_ENTRY_ADD) {
        write_add(encoder, out, entry->entity, component,
                  is_request && !copied ? UINT32_MAX : entry->after.label.number,
                  syn_blob_text(entry->after.label.name));
    } else {
        write_removal(encoder, out,
                      is_required(encoder, entry) ? SYN_OP_REMOVE_EXISTING : SYN_OP_REMOVE,
                      component);
    }
}

uint32_t syn_encode_entry(syn_encoder *encoder, syn_buffer *out, const syn_entry *entries,
                          uint32_t count) {
    switch (entries->kind) {
    case SYN_ENTRY_CREATE:
        return write_creation(encoder, out, entries, count);
    case SYN_ENTRY_DESTROY:
        syn_encode_values(encoder, out);
        write_operation(encoder, out,
                        is_required(encoder, entries) ? SYN_OP_DESTROY_EXISTING : SYN_OP_DESTROY,
                        entries->entity);
        break;
    case SYN_ENTRY_NAME:
        write_operation(encoder, out, SYN_OP_NAME, entries->entity);
        syn_write_text(out, syn_name_text(entries->after.name));
        break;
    case SYN_ENTRY_PARENT:
        write_move(encoder, out, entries);
        break;
    case SYN_ENTRY_DIFFERENCE:
        write_difference(encoder, out, entries);
        break;
    case SYN_ENTRY_VALUE_CONDITION:
        write_value_condition(encoder, out, entries);
        break;
    case SYN_ENTRY_ENTITY_CONDITION:
        write_entity_condition(encoder, out, entries);
        break;
    default:
        write_component_entry(encoder, out, entries);
    }
    return 1;
}

void syn_encode_message(syn_encoder *encoder, syn_buffer *out, const syn_entry *entry) {
    syn_encode_values(encoder, out);
    syn_buffer_append_byte(out, SYN_OP_MESSAGE);
    syn_buffer_append_byte(out, entry->entity != 0);
    if (entry->entity) {
        write_entity(encoder, out, entry->entity);
    }
    syn_write_number(out, entry->row);
    syn_write_text(out, syn_blob_text(entry->before.cell.blob));
    syn_write_text(out, syn_blob_text(entry->after.cell.blob));
}

/* Whole entities. */

void syn_encode_removal(syn_encoder *encoder, syn_buffer *out, syn_ref component) {
    write_removal(encoder, out, SYN_OP_REMOVE, component);
}

void syn_encode_name(syn_encoder *encoder, syn_buffer *out, uint32_t entity) {
    write_operation(encoder, out, SYN_OP_NAME, entity);
    syn_write_text(out, syn_name_text(syn_slot_name(&encoder->world->entities, entity)));
}

void syn_encode_component(syn_encoder *encoder, syn_buffer *out, syn_ref component) {
    uint32_t entity = syn_row_of(component)->entity;
    write_add(encoder, out, entity, component, syn_row_of(component)->number,
              syn_blob_text(syn_ref_name(component)));
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        const syn_column *column = component.pool->columns.items[index];
        if (!column->shadowed && !syn_column_is_default(column, component.row)) {
            write_whole(encoder, out, entity, component, column,
                        syn_column_cell(column, component.row));
        }
    }
}

void syn_encode_creation(syn_encoder *encoder, syn_buffer *out, uint32_t entity, uint32_t parent) {
    const syn_entities *entities = &encoder->world->entities;
    write_create(encoder, out, entity, syn_slot_lifetime(entities, entity),
                 syn_slot_creator(entities, entity), syn_name_text(syn_slot_name(entities, entity)),
                 parent);
}

static void write_whole_entity(syn_encoder *encoder, syn_buffer *out, uint32_t entity) {
    syn_encode_creation(encoder, out, entity,
                        syn_slot_links(&encoder->world->entities, entity).parent);
    for (syn_ref component = syn_first_component(encoder->world, entity); component.pool;
         component = syn_next_component(encoder->world, component)) {
        syn_encode_component(encoder, out, component);
    }
}

void syn_encode_world(syn_encoder *encoder, syn_buffer *out) {
    const syn_entities *entities = &encoder->world->entities;
    for (uint32_t root = 1; root < entities->slot_count; root++) {
        if (!syn_slot_visible(entities, root) || syn_slot_links(entities, root).parent) {
            continue;
        }
        for (uint32_t slot = root; slot; slot = syn_subtree_next(entities, root, slot)) {
            if (knows_entity(encoder, slot)) {
                write_whole_entity(encoder, out, slot);
            }
        }
    }
    syn_encode_values(encoder, out);
}
