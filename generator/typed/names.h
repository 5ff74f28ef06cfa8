/* Identifiers from schemas' names, which may be any text. */
#ifndef SYN_TYPED_NAMES_H
#define SYN_TYPED_NAMES_H

#include "base/table.h"
#include "writer.h"

typedef enum gen_case { GEN_PASCAL, GEN_CAMEL, GEN_SNAKE, GEN_UPPER } gen_case;

/** Identifiers that must differ. Set the first members, zero the rest, and free it when done. */
typedef struct gen_scope {
    gen_writer *writer;
    const char *reserved;          /**< Words, each followed by a space. May be NULL. */
    const struct gen_scope *outer; /**< Whose identifiers are reserved too. May be NULL. */
    syn_table taken;
} gen_scope;

void gen_scope_free(gen_scope *scope);

/** Whether `word` is one of `words`, each of which is followed by a space. */
bool gen_is_listed(const char *words, const char *word);

/** Gives `wanted`, with `suffix` if it is reserved, and with `_number` if it is taken. So a name
 * claimed earlier never changes for one claimed later. */
const char *gen_claim(gen_scope *scope, const char *wanted, const char *suffix, uint64_t number);

/* These give identifiers that are valid in every language, but not yet claimed. */

const char *gen_type_name(gen_writer *writer, const syn_type *type, gen_case style);

const char *gen_property_name(gen_writer *writer, const syn_property *property, gen_case style);

const char *gen_option_name(gen_writer *writer, const syn_property *property, uint32_t index,
                            gen_case style);

/** Claims a PascalCase name for each type of the engine. Gives them by index, or NULL. */
const char **gen_claim_types(gen_scope *scope);

/** Claims a PascalCase name for each property of a type that has options, as "LampMode". Gives
 * them by index, with NULL for the other properties, or NULL when out of memory. */
const char **gen_claim_enums(gen_scope *scope, const syn_type *type);

#endif
