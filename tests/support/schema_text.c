#include "support/schema_text.h"

#include "base/file.h"
#include "support/testing.h"

char *with_quotes(const char *text) {
    char *copy = text ? strdup(text) : NULL;
    for (char *quote = copy; quote && (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return copy;
}

char *with_change(const char *text, const char *from, const char *to) {
    char *wanted = with_quotes(from);
    char *replacement = with_quotes(to);
    assert_mentions(text, wanted);
    const char *found = strstr(text, wanted);
    syn_buffer changed = {0};
    syn_buffer_format(&changed, "%.*s%s%s", (int)(found - text), text, replacement,
                      found + strlen(wanted));
    free(wanted);
    free(replacement);
    return (char *)changed.data;
}

char *source_file(const char *path) {
    char full[4096];
    (void)snprintf(full, sizeof full, "%s/%s", SYN_SOURCE_DIR, path);
    syn_buffer contents = {0};
    syn_error error;
    syn_file_read(full, UINT32_MAX, &contents, &error);
    syn_buffer_text(&contents);
    return (char *)contents.data;
}

void assert_mentions(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("expected to find\n%s\nin\n%.900s", part, text);
    }
}

static void add_document(syn_documents *documents, const char *name, const char *text) {
    if (text) {
        assert_int_equal(syn_documents_add(documents, SYN_TEXT(name), (const uint8_t *)text,
                                           (uint32_t)strlen(text)),
                         SYN_OK);
    }
}

loaded_schemas schemas_load_exact(const char *first, const char *second, bool skip_invalid) {
    loaded_schemas loaded = {0};
    syn_documents *documents = NULL;
    assert_int_equal(syn_documents_create(&documents), SYN_OK);
    assert_int_equal(syn_report_create(&loaded.report), SYN_OK);
    add_document(documents, "a.json", first);
    add_document(documents, "b.json", second);
    syn_engine_options options;
    syn_engine_options_init(&options, sizeof options);
    options.skip_invalid = skip_invalid;
    loaded.status = syn_engine_create(documents, &options, loaded.report, &loaded.engine);
    syn_documents_destroy(documents);
    syn_text findings;
    assert_int_equal(syn_report_get_text(loaded.report, &findings), SYN_OK);
    loaded.findings = findings.data;
    return loaded;
}

loaded_schemas schemas_load(const char *first, const char *second, bool skip_invalid) {
    char *texts[] = {with_quotes(first), with_quotes(second)};
    loaded_schemas loaded = schemas_load_exact(texts[0], texts[1], skip_invalid);
    free(texts[0]);
    free(texts[1]);
    return loaded;
}

void schemas_free(loaded_schemas loaded) {
    syn_engine_destroy(loaded.engine);
    syn_report_destroy(loaded.report);
}

syn_world *scene_world(const char *schemas) {
    loaded_schemas loaded = schemas_load(schemas, NULL, false);
    assert_string_equal(loaded.findings, "");
    syn_world *world = NULL;
    assert_int_equal(syn_world_create(loaded.engine, NULL, &world), SYN_OK);
    schemas_free(loaded);
    return world;
}

char *scene_of(syn_world *world, syn_entity root) {
    syn_text text;
    assert_int_equal(syn_scene_save(world, root, &text), SYN_OK);
    return strdup(text.data);
}

void assert_scene_is(syn_world *world, const char *expected) {
    syn_text text;
    assert_int_equal(syn_scene_save(world, 0, &text), SYN_OK);
    assert_string_equal(text.data, expected);
}

syn_status scene_load_text(syn_world *world, const char *text) {
    return syn_scene_load(world, (const uint8_t *)text, (uint32_t)strlen(text));
}

const char *scene_error(const syn_world *world) {
    syn_text text;
    syn_world_get_error(world, &text);
    return text.data;
}
