/* Making an engine from documents, and looking things up in it. */
#include "base/text.h"
#include "embedded/syn_builtin_schemas.h"
#include "schema/documents.h"
#include "schema/engine_storage.h"
#include "schema/export.h"
#include "schema/registry.h"
#include "schema/report.h"

static void parse_source(syn_schema_reader *reader, syn_source *source,
                         const syn_document *document) {
    const syn_json *scan = &source->tree.scan;
    source->name = document->name;
    reader->source = source;
    if (document->failure.length > 0) {
        syn_schema_reader_note(reader, SYN_SEVERITY_ERROR, UINT32_MAX, "", document->failure.data);
        return;
    }
    syn_tree_parse(&source->tree, document->bytes);
    if (scan->error.status != SYN_OK) {
        reader->scratch.failed |= scan->error.status == SYN_ERR_MEMORY;
        syn_schema_reader_note(reader, SYN_SEVERITY_ERROR, scan->error_offset,
                               scan->error_path.text, scan->error.text);
    }
}

/* Interfaces go first, so that the order of documents does not matter to their implementers. */
static void register_sources(syn_registry *registry, syn_schema_reader *reader,
                             const syn_source *sources, uint32_t count) {
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t index = 0; index < count; index++) {
            reader->source = &sources[index];
            syn_registry_read(registry, reader, pass == 0);
        }
    }
}

static int compare_type_ids(const void *left, const void *right) {
    syn_type_id left_id = *(const syn_type_id *)left;
    syn_type_id right_id = *(const syn_type_id *)right;
    return (left_id > right_id) - (left_id < right_id);
}

static int compare_types(const void *left_type, const void *right_type) {
    const syn_type *left = left_type;
    const syn_type *right = right_type;
    if (left->is_interface != right->is_interface) {
        return left->is_interface ? 1 : -1;
    }
    return left->is_interface ? syn_text_compare(left->name, right->name)
                              : compare_type_ids(&left->type_id, &right->type_id);
}

static void yield_name(syn_type *built_in, const syn_type *types, uint32_t count) {
    for (const syn_type *other = types; other < types + count; other++) {
        if (other != built_in && (syn_text_equal(other->name, built_in->name) ||
                                  syn_has_former_name(other->former_names, built_in->name))) {
            built_in->name = syn_text_of("");
        }
    }
}

static bool index_types(syn_engine_storage *storage, syn_type *types) {
    syn_engine *engine = &storage->engine;
    uint32_t name_count = engine->type_count * 2;
    for (uint32_t index = 0; index < engine->type_count; index++) {
        name_count += types[index].former_names.count;
    }
    if (!syn_names_create(&storage->type_names, &storage->arena, name_count) ||
        !syn_table_reserve(&storage->type_indexes, engine->type_count)) {
        return false;
    }
    for (uint32_t index = 0; index < engine->type_count; index++) {
        syn_type *type = &types[index];
        type->index = index;
        if (syn_yields_name(type, type->name)) {
            yield_name(type, types, engine->type_count);
        }
        if (!type->is_interface) {
            engine->component_type_count++;
        } else if (type->type_id == 0) {
            type->type_id = SYN_FIRST_INTERFACE_ID + index;
        }
        syn_table_put(&storage->type_indexes, 0, type->type_id, index);
        syn_names_add(&storage->type_names, type->name, type);
        syn_names_add(&storage->type_names, type->id, type);
    }
    for (uint32_t index = 0; index < engine->type_count; index++) {
        syn_add_former_names(&storage->type_names, types[index].former_names, &types[index]);
    }
    return true;
}

bool syn_schema_satisfies(const syn_type *type, const syn_type *required) {
    bool satisfied = required && required->is_interface;
    for (uint32_t index = 0; satisfied && index < required->property_count; index++) {
        const syn_property *wanted = &required->properties[index];
        const syn_property *property = syn_schema_property_named(type, wanted->name);
        satisfied = property && property->type == wanted->type;
    }
    return satisfied;
}

static int compare_interfaces(const void *left, const void *right) {
    return compare_types(*(const syn_type *const *)left, *(const syn_type *const *)right);
}

/* Points a type at this engine's interfaces. In a merged engine, a name may have come to mean
 * another interface, which the type need not satisfy. */
static bool relink_interfaces(syn_engine_storage *storage, syn_type *type) {
    const syn_type *const *listed = type->interfaces;
    uint32_t count = type->interface_count;
    const syn_type **interfaces = syn_arena_allocate(&storage->arena, count, sizeof(syn_type *));
    if (!interfaces) {
        return false;
    }
    type->interfaces = interfaces;
    type->interface_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        const syn_type *interface = syn_names_find(&storage->type_names, listed[index]->name);
        if (syn_schema_satisfies(type, interface) && !syn_schema_matches(type, interface)) {
            interfaces[type->interface_count++] = interface;
        }
    }
    qsort(interfaces, type->interface_count, sizeof(syn_type *), compare_interfaces);
    return true;
}

static bool settle_types(syn_engine_storage *storage, syn_type *types, uint32_t count) {
    syn_engine *engine = &storage->engine;
    qsort(types, count, sizeof *types, compare_types);
    engine->types = types;
    engine->type_count = count;
    bool settled = index_types(storage, types);
    for (uint32_t index = 0; settled && index < count; index++) {
        settled = relink_interfaces(storage, &types[index]);
    }
    engine->pose = syn_schema_type_named(engine, syn_text_of("Pose"));
    return settled;
}

static int compare_stubs(const void *left, const void *right) {
    return compare_type_ids(&((const syn_stub *)left)->type_id,
                            &((const syn_stub *)right)->type_id);
}

bool syn_engine_settle(syn_engine_storage *storage, syn_type *types, uint32_t count,
                       syn_stub *stubs, uint32_t stub_count) {
    if (!settle_types(storage, types, count)) {
        return false;
    }
    qsort(stubs, stub_count, sizeof *stubs, compare_stubs);
    storage->engine.stubs = stubs;
    storage->engine.stub_count = stub_count;
    syn_export_schemas(&storage->engine, &storage->exported);
    storage->json = syn_buffer_text(&storage->exported);
    return !storage->exported.failed;
}

static syn_status settle(syn_engine_storage *storage, const syn_registry *registry) {
    syn_type *types = syn_arena_allocate(&storage->arena, registry->types.count, sizeof *types);
    uint32_t count = 0;
    for (uint32_t index = 0; types && index < registry->types.count; index++) {
        if (registry->types.items[index]->valid) {
            syn_type *type = &types[count++];
            *type = registry->types.items[index]->type;
            type->lacks_access_in_space = syn_access_restricts(syn_type_access(type));
        }
    }
    uint32_t stub_count = registry->stubs.count;
    syn_stub *stubs = syn_arena_allocate(&storage->arena, stub_count, sizeof *stubs);
    for (uint32_t index = 0; stubs && index < stub_count; index++) {
        stubs[index] = registry->stubs.items[index].stub;
    }
    return types && stubs && syn_engine_settle(storage, types, count, stubs, stub_count)
               ? SYN_OK
               : SYN_ERR_MEMORY;
}

syn_engine_storage *syn_engine_allocate(void) {
    syn_engine_storage *storage = syn_calloc(1, sizeof *storage);
    if (storage) {
        storage->engine.storage = storage;
        atomic_init(&storage->references, 1);
    }
    return storage;
}

static syn_status build(syn_engine_storage *storage, const syn_documents *documents,
                        bool skip_invalid, syn_report *report) {
    const syn_document built_in = {.name = syn_text_of("the built-ins"),
                                   .bytes = {syn_builtin_schemas, syn_builtin_schemas_length}};
    uint32_t count = 1 + (documents ? documents->list.count : 0);
    syn_source *sources = syn_calloc(count, sizeof *sources);
    if (!sources) {
        return SYN_ERR_MEMORY;
    }
    syn_schema_reader reader = {.kept = &storage->arena};
    syn_registry registry = {0};
    for (uint32_t index = 0; index < count; index++) {
        sources[index].index = index;
        parse_source(&reader, &sources[index],
                     index ? &documents->list.items[index - 1] : &built_in);
    }
    register_sources(&registry, &reader, sources, 1);
    register_sources(&registry, &reader, sources + 1, count - 1);
    syn_status status = SYN_ERR_MEMORY;
    if (!syn_schema_reader_out_of_memory(&reader) && syn_schema_reader_report(&reader, report)) {
        status = reader.error_count && !skip_invalid ? SYN_ERR_SCHEMA : settle(storage, &registry);
    }
    syn_registry_free(&registry);
    syn_schema_reader_free(&reader);
    for (uint32_t index = 0; index < count; index++) {
        syn_tree_free(&sources[index].tree);
    }
    syn_free(sources);
    return status;
}

static syn_status refuse(syn_report *report, syn_status status, const char *message) {
    syn_report_clear(report);
    syn_report_add(
        report, &(syn_diagnostic){.severity = SYN_SEVERITY_ERROR, .message = syn_text_of(message)});
    return status;
}

void syn_engine_options_init(syn_engine_options *options, uint32_t size) {
    const syn_engine_options defaults = {0};
    syn_sized_init(options, size, &defaults, sizeof defaults);
}

syn_status syn_engine_create(const syn_documents *documents, const syn_engine_options *options,
                             syn_report *report, syn_engine **out_engine) {
    syn_engine_options settings = {0};
    if (!out_engine) {
        return refuse(report, SYN_ERR_ARGUMENT, "out_engine is NULL");
    }
    *out_engine = NULL;
    if (!syn_sized_read(&settings, sizeof settings, options)) {
        return refuse(report, SYN_ERR_ARGUMENT,
                      "the options have no size; fill them with syn_engine_options_init");
    }
    syn_report_clear(report);
    syn_engine_storage *storage = syn_engine_allocate();
    if (!storage) {
        return refuse(report, SYN_ERR_MEMORY, "out of memory");
    }
    syn_status status = build(storage, documents, settings.skip_invalid, report);
    if (status != SYN_OK) {
        syn_engine_destroy(&storage->engine);
        return status == SYN_ERR_MEMORY ? refuse(report, status, "out of memory") : status;
    }
    *out_engine = &storage->engine;
    return SYN_OK;
}

void syn_engine_retain(syn_engine *engine) {
    atomic_fetch_add(&engine->storage->references, 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each merger that is made from a merger */
void syn_engine_destroy(syn_engine *engine) {
    syn_engine_storage *storage = engine ? engine->storage : NULL;
    if (storage && atomic_fetch_sub(&storage->references, 1) == 1) {
        for (uint32_t index = 0; index < storage->sources.count; index++) {
            syn_engine_destroy(storage->sources.items[index]);
        }
        syn_free(storage->sources.items);
        syn_arena_free(&storage->arena);
        syn_table_free(&storage->type_indexes);
        syn_buffer_free(&storage->exported);
        syn_free(storage);
    }
}

syn_status syn_engine_to_json(const syn_engine *engine, syn_text *out_json) {
    if (!engine || !out_json) {
        return SYN_ERR_ARGUMENT;
    }
    *out_json = engine->storage->json;
    return SYN_OK;
}

const syn_type *syn_schema_type(const syn_engine *engine, syn_type_id type_id) {
    const uint64_t *index = syn_table_find(&engine->storage->type_indexes, 0, type_id);
    return index ? &engine->types[*index] : NULL;
}

const syn_type *syn_schema_type_named(const syn_engine *engine, syn_text name) {
    return syn_names_find(&engine->storage->type_names, name);
}
