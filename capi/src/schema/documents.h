/* The list of documents that an engine is made from. */
#ifndef SYN_SCHEMA_DOCUMENTS_H
#define SYN_SCHEMA_DOCUMENTS_H

#include "base/array.h"
#include "schema/arena.h"
#include "syntity/engine.h"

typedef struct syn_document {
    syn_text name;
    syn_text bytes;
    syn_text failure; /**< Why there are no bytes, or empty. */
} syn_document;

struct syn_documents {
    SYN_ARRAY(syn_document) list;
    syn_arena texts;
};

/** Adds a document that could not be had, so that syn_engine_create reports `reason` under `name`.
 * Both are copied, and `reason` may not be empty. */
syn_status syn_documents_add_failure(syn_documents *documents, syn_text name, const char *reason);

#endif
