/* Engines, worlds and scenes from JSON in which ' stands for ", so that tests stay legible. */
#ifndef SYN_TESTS_SCHEMA_TEXT_H
#define SYN_TESTS_SCHEMA_TEXT_H

#include "syntity/syntity.h"

/** A copy with each ' turned into ". The caller frees it. */
char *with_quotes(const char *text);

/** A copy with the first `from` turned into `to`, both with ' for ". The caller frees it. */
char *with_change(const char *text, const char *from, const char *to);

/** A file under the repository's root, or NULL. The caller frees it. */
char *source_file(const char *path);

void assert_mentions(const char *text, const char *part);

typedef struct loaded_schemas {
    syn_status status;
    syn_engine *engine;
    syn_report *report;
    const char *findings;
} loaded_schemas;

/** Loads exact JSON as "a.json", then `second` as "b.json". Either may be NULL. */
loaded_schemas schemas_load_exact(const char *first, const char *second, bool skip_invalid);

loaded_schemas schemas_load(const char *first, const char *second, bool skip_invalid);

void schemas_free(loaded_schemas loaded);

/** A world of the built-ins and `schemas`, which may be NULL. */
syn_world *scene_world(const char *schemas);

/** The caller frees it. */
char *scene_of(syn_world *world, syn_entity root);

void assert_scene_is(syn_world *world, const char *expected);

syn_status scene_load_text(syn_world *world, const char *text);

const char *scene_error(const syn_world *world);

#endif
