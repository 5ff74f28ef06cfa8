/* How each language spells each value type. */
#ifndef SYN_TYPED_SPELLINGS_H
#define SYN_TYPED_SPELLINGS_H

#include "schema/value_types.h"

/** How C declares one direction of a property, and what it passes on after the key. */
typedef struct gen_c_access {
    const char *parameters;
    const char *function;
    const char *arguments;
} gen_c_access;

typedef struct gen_spelling {
    gen_c_access c_getter;
    gen_c_access c_setter;
    const char *csharp;
    const char *csharp_accessor; /**< Follows Get and Set. */
    const char *python;          /**< A class in syntity.typed. */
    const char *typescript;
    const char *script;
    /* Of the types that take options. */
    const char *python_enum; /**< The bases of the class of options. */
    const char *real_suffix; /**< Ends a literal in C and C#. NULL unless it is a real number. */
    bool is_integer;
} gen_spelling;

/** `type` is that of a schema's property. */
const gen_spelling *gen_spelling_of(syn_value_type type);

#endif
