/* Reads operations, and checks their form alone. A failure is the reader's. */
#ifndef SYN_WIRE_DECODER_H
#define SYN_WIRE_DECODER_H

#include "wire/definitions.h"

typedef struct syn_decoded_value {
    syn_id entity;
    uint64_t component;
    syn_value value;
} syn_decoded_value;

/** One operation. Its texts point into the reader's bytes. */
typedef struct syn_operation {
    /** SYN_OP_CREATE, PARENT, ADD, VALUES, DESTROY, REMOVE, REQUIRE_VALUE and REQUIRE_ENTITY also
     * stand for their variants. */
    uint8_t code;
    /** A DESTROY, a REMOVE or a DIFFERENCE needs what it takes away. COPIED and INITIAL are on from
     * here. The writer of a REQUIRE_VALUE saw its default. */
    bool flag;
    bool is_assigned; /**< Of a DIFFERENCE, like the next. */
    bool is_placed;
    syn_lifetime lifetime;         /**< Of a CREATE. */
    syn_id entity;                 /**< Or zero. */
    syn_id parent;                 /**< Of a CREATE or a PARENT, or zero. */
    syn_id next;                   /**< Of a PARENT: the sibling to go before, or zero. */
    syn_text name;                 /**< Of a CREATE, a NAME, an ADD or a MESSAGE. */
    syn_text text;                 /**< Of a MESSAGE. */
    syn_peer peer;                 /**< A CREATOR, or a MESSAGE's recipient. */
    uint32_t number;               /**< Of an ADD, or SYN_NEXT_NUMBER. A REQUIRE_ENTITY's aspect. */
    syn_shape *shape;              /**< Of an ADD. */
    syn_type_id type_id;           /**< Of a REMOVE. */
    uint64_t component;            /**< Of an ADD or a REMOVE. */
    syn_column_definition *column; /**< Of VALUES, which syn_decode_values reads next. */
    uint32_t count;
    /* These operations have a `column` too. */
    syn_decoded_value write; /**< Of a LIST, a DIFFERENCE with what it adds, or a REQUIRE_VALUE. */
    syn_text item_ids;       /**< Of that value, if it is a list. */
    syn_value removed;       /**< Of a DIFFERENCE, unless it is an amount. */
    syn_value fallback;      /**< Of a DIFFERENCE, or SYN_VALUE_NONE. */
    syn_value keys;          /**< Of a REQUIRE_VALUE, or SYN_VALUE_NONE for all of the value. */
    uint64_t checksum;       /**< Of either REQUIRE. */
} syn_operation;

typedef enum syn_operation_set {
    SYN_EFFECTS,
    SYN_REQUESTS,
    SYN_VALUES_ALONE /**< Those of a loose group. */
} syn_operation_set;

typedef struct syn_decoder {
    syn_reader *reader;
    syn_definitions *definitions;
    syn_operation_set allowed;
    syn_reference previous;
} syn_decoder;

syn_id syn_decode_entity(syn_decoder *decoder);

/** False at the end, and on failure. */
bool syn_decode_operation(syn_decoder *decoder, syn_operation *out_operation);

/** Reads the next `count` values of a VALUES operation. False on failure. */
bool syn_decode_values(syn_decoder *decoder, const syn_column_definition *column,
                       syn_decoded_value *out_values, uint32_t count);

#endif
