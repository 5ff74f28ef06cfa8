/* Splits ES5 into tokens, for a look at a source before it runs. It finds no faults. */
#ifndef SYN_SCRIPT_TOKENS_H
#define SYN_SCRIPT_TOKENS_H

#include "base/array.h"
#include "base/text.h"

typedef enum syn_token_kind {
    SYN_TOKEN_WORD,   /**< A name or a keyword. */
    SYN_TOKEN_MEMBER, /**< A name after a dot. */
    SYN_TOKEN_STRING, /**< Its text is without the quotes. */
    SYN_TOKEN_VALUE,  /**< A number or a regular expression. */
    SYN_TOKEN_SIGN
} syn_token_kind;

typedef struct syn_token {
    syn_text text;
    syn_token_kind kind;
    /** The index of the innermost bracket that is open here, or 0. A closing one is still inside.
     */
    uint32_t opener;
} syn_token;

/** The first and the last are empty signs, so every other has two neighbours. */
typedef SYN_ARRAY(syn_token) syn_tokens;

/** The source ends in a NUL, and outlives the tokens. False when out of memory. */
bool syn_tokenize(syn_text source, syn_tokens *out_tokens);

/** Whether it is a word or a sign among `choices`, each of which ends in a space. */
bool syn_token_is(const syn_token *token, const char *choices);

/** Whether the token at `index` is the `)` of an `if`, a loop or the like. */
bool syn_token_ends_header(const syn_token *tokens, uint32_t index);

#endif
