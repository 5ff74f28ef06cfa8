/* Engines: schema documents in, an immutable set of component types out. */
#ifndef SYNTITY_ENGINE_H
#define SYNTITY_ENGINE_H

#include "syntity/base.h"
#include "syntity/report.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The built-in types and their keys. */
#define SYN_TRANSFORM 1
#define SYN_TRANSFORM_POSITION 0
#define SYN_TRANSFORM_ROTATION 1
#define SYN_TRANSFORM_SCALE 2
#define SYN_SCRIPT 13
#define SYN_SCRIPT_SOURCE 1
#define SYN_SCRIPT_OWNER_ID 2
#define SYN_SCRIPT_SCOPE 3
#define SYN_ACCESS 60100
#define SYN_ACCESS_OWNER 0
#define SYN_ACCESS_READ 1
#define SYN_ACCESS_WRITE 2
#define SYN_ACCESS_SET_BY_PLAYER 3
#define SYN_PLUGIN 60101
#define SYN_PLUGIN_MODULE 0
#define SYN_PLUGIN_SCOPE 1

/** The highest typeId and the highest key that a schema may have. */
#define SYN_MAX_TYPE_ID ((UINT64_C(1) << 53) - 1)
#define SYN_MAX_KEY 64510

/** The documents that an engine is made from, in order. */
typedef struct syn_documents syn_documents;

/** For syn_engine_create. Start from syn_engine_options_init. */
typedef struct syn_engine_options {
    uint32_t size;
    bool skip_invalid; /**< Drop invalid components, with their errors in the report. */
} syn_engine_options;

/** Makes an empty list of documents, for one thread at a time. */
SYN_API syn_status syn_documents_create(syn_documents **out_documents);

/** Frees the documents. Accepts NULL. */
SYN_API void syn_documents_destroy(syn_documents *documents);

/** Copies one document: JSON, as syn_text_decode reads it. `name` stands for it in diagnostics. */
SYN_API syn_status syn_documents_add(syn_documents *documents, const char *name,
                                     uint32_t name_length, const uint8_t *bytes,
                                     uint32_t byte_count);

/** Adds the file at `path`. If it cannot be read, syn_engine_create reports why. */
SYN_API syn_status syn_documents_add_file(syn_documents *documents, const char *path,
                                          uint32_t path_length);

/** Fills in the defaults. */
SYN_API void syn_engine_options_init(syn_engine_options *options, uint32_t size);

/** Makes an engine of the built-ins and `documents`, or fails with SYN_ERR_SCHEMA.
 *
 * `report` is emptied, then gets every error and warning. `documents`, `options` and `report` may
 * each be NULL, and none is needed afterwards.
 */
SYN_API syn_status syn_engine_create(const syn_documents *documents,
                                     const syn_engine_options *options, syn_report *report,
                                     syn_engine **out_engine);

/** Gives up the caller's reference; the engine lives on while its worlds do. Accepts NULL. */
SYN_API void syn_engine_destroy(syn_engine *engine);

/** All schemas as one normalised document, which makes an equal engine. Lives with the engine. */
SYN_API syn_status syn_engine_to_json(const syn_engine *engine, syn_text *out_json);

#ifdef __cplusplus
}
#endif
#endif
