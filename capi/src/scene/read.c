/* Reads a scene's heading and its entities. */
#include <inttypes.h>
#include <stdio.h>

#include "scene/names.h"
#include "scene/reader.h"

void syn_scene_reader_free(syn_scene_reader *reader) {
    syn_json_stream_close(&reader->input);
    syn_buffer_free(&reader->types);
    syn_table_free(&reader->names);
    syn_scene_definitions_free(&reader->definitions);
    syn_buffer_free(&reader->literal.bytes);
    syn_free(reader->labels.items);
    syn_buffer_free(&reader->label_names);
}

syn_status syn_scene_fail(syn_world *world, syn_json_place place, const char *path,
                          const char *message) {
    syn_error error;
    syn_scan_explain(&error, place, path, message);
    return syn_fail(world, error.status, "%s", error.text);
}

/* `member` is where in the scene the scanner's document lies. */
static syn_status report_failure(syn_world *world, syn_json *json, const char *member) {
    if (json->error.status == SYN_OK) {
        return SYN_OK;
    }
    if (json->error.status == SYN_ERR_MEMORY) {
        return syn_fail_memory(world);
    }
    char path[sizeof json->error_path.text + sizeof "types"];
    (void)snprintf(path, sizeof path, "%s%s", member, json->error_path.text);
    return syn_scene_fail(world, syn_json_place_at(json, json->error_offset), path,
                          json->error.text);
}

static syn_status end_step(syn_scene_reader *self) {
    return syn_json_stream_ran_out(&self->input)
               ? SYN_PENDING
               : report_failure(self->world, &self->input.json, "");
}

/* The heading. */

static void keep_types(syn_scene_reader *self, syn_json *json) {
    uint32_t start = json->start;
    self->types_place = syn_json_place_at(json, start);
    syn_json_skip(json);
    syn_buffer_clear(&self->types);
    syn_buffer_append(&self->types, json->source.data + start, json->offset - start);
    if (self->types.failed) {
        syn_json_fail_memory(json);
    }
}

static void read_heading_member(syn_scene_reader *self, syn_json *json) {
    if (strcmp(json->name.data, "version") == 0 && json->token == SYN_JSON_NUMBER) {
        self->version_place = syn_json_place_at(json, json->start);
        self->version = syn_scan_unsigned(json, INT64_MAX);
    } else if (strcmp(json->name.data, "format") == 0 && json->token == SYN_JSON_STRING) {
        self->is_scene = strcmp(json->text.data, SYN_SCENE_FORMAT) == 0;
    } else if (strcmp(json->name.data, "types") == 0) {
        keep_types(self, json);
    } else if (json->token != SYN_JSON_ARRAY) {
        syn_json_skip(json);
    }
}

/* A newer scene may differ in any other way, so nothing else is judged before its version. An array
 * is passed an item at a time. */
static syn_status find_heading(syn_scene_reader *self) {
    syn_json *json = &self->input.json;
    for (bool goes_on = true; goes_on;) {
        syn_json_stream_mark(&self->input);
        if (json->depth == 0) {
            goes_on = syn_json_next(json) == SYN_JSON_OBJECT;
        } else if (json->depth == 1 && (goes_on = syn_json_more(json))) {
            read_heading_member(self, json);
        } else if (json->depth == 2 && syn_json_more(json)) {
            syn_json_skip(json);
        }
        SYN_TRY(end_step(self));
        goes_on &= self->version <= SYN_SCENE_VERSION &&
                   !(self->is_scene && self->version && self->types.length);
    }
    return SYN_OK;
}

static syn_status check_version(const syn_scene_reader *self) {
    const syn_json_place start = {.line = 1, .column = 1};
    syn_error error;
    if (self->version > SYN_SCENE_VERSION) {
        syn_error_set(&error, SYN_ERR_SCENE,
                      "the scene is of version %" PRIu64 ", which is newer than the version %d "
                      "that Syntity " SYN_VERSION " reads; update Syntity",
                      self->version, SYN_SCENE_VERSION);
        return syn_scene_fail(self->world, self->version_place, "version", error.text);
    }
    if (!self->is_scene) {
        return syn_scene_fail(
            self->world, start, "",
            "this is not a scene, which is an object with \"format\": \"" SYN_SCENE_FORMAT "\"");
    }
    if (self->version == 0) {
        syn_error_set(&error, SYN_ERR_SCENE,
                      "the scene has no valid version; write \"version\": %d", SYN_SCENE_VERSION);
        return syn_scene_fail(self->world, self->version_place.line ? self->version_place : start,
                              "", error.text);
    }
    return SYN_OK;
}

static syn_status read_types(syn_scene_reader *self) {
    syn_json json;
    syn_json_open(&json, self->types.data, syn_short_length(&self->types), SYN_MAX_SCENE_BYTES);
    json.origin = (syn_json_place){0, self->types_place.line, self->types_place.column};
    syn_json_next(&json);
    self->names.seed = self->definitions.indexes.seed = self->world->entities.seed;
    if (self->version == 1) {
        syn_scene_read_names(self->world, &json, &self->names);
    } else {
        syn_scene_read_definitions(&json, &self->definitions);
    }
    syn_status status = report_failure(self->world, &json, "types");
    syn_json_close(&json);
    SYN_TRY(status);
    for (uint32_t index = 0; index < self->definitions.types.count; index++) {
        syn_scene_warn_of_moved_names(self->world, &self->definitions.types.items[index]);
    }
    return SYN_OK;
}

syn_status syn_scene_read_heading(syn_scene_reader *reader) {
    if (reader->has_heading) {
        return SYN_OK;
    }
    SYN_TRY(find_heading(reader));
    SYN_TRY(check_version(reader));
    SYN_TRY(reader->types.length ? read_types(reader) : SYN_OK);
    reader->has_heading = true;
    syn_scene_reader_rewind(reader);
    return SYN_OK;
}

static syn_status refuse_types(const syn_scene_reader *self, const syn_report *report) {
    syn_diagnostic found = {.size = sizeof found, .path = {"", 0}, .message = {"", 0}};
    uint32_t index = 0;
    while (syn_report_get_diagnostic_at(report, index++, &found) == SYN_OK &&
           found.severity != SYN_SEVERITY_ERROR) {
    }
    syn_json_place place = self->types_place;
    if (found.line > 0) {
        place.column = found.line > 1 ? found.column : place.column + found.column - 1;
        place.line += found.line - 1;
    }
    char path[sizeof(syn_json_path) + sizeof "types"];
    (void)snprintf(path, sizeof path, "types%s", found.path.data);
    return syn_scene_fail(self->world, place, path, found.message.data);
}

/* An entry that the world has no need of may be one that this version would refuse, as a built-in
 * type is once it has grown. */
static syn_status share_types(syn_scene_reader *self, syn_documents *documents,
                              syn_report *report) {
    syn_world *world = self->world;
    syn_engine *engine = NULL;
    syn_engine_options options = {.size = sizeof options, .skip_invalid = true};
    if (syn_documents_add(documents, SYN_TEXT("the scene"), self->types.data,
                          syn_short_length(&self->types)) != SYN_OK ||
        syn_engine_create(documents, &options, report, &engine) != SYN_OK) {
        return syn_fail_memory(world);
    }
    syn_status status = syn_scene_defines_more(&self->definitions, world->engine, engine) ||
                                syn_scene_loses_access(&self->definitions, engine)
                            ? refuse_types(self, report)
                            : syn_world_add_scene_types(world, engine);
    syn_engine_destroy(engine);
    return status;
}

syn_status syn_scene_share_types(syn_scene_reader *reader) {
    const syn_engine *engine = reader->world->engine;
    if (reader->definitions.with_access.count == 0 &&
        !syn_scene_defines_more(&reader->definitions, engine, engine)) {
        return SYN_OK;
    }
    syn_documents *documents = NULL;
    syn_report *report = NULL;
    syn_status status =
        syn_documents_create(&documents) == SYN_OK && syn_report_create(&report) == SYN_OK
            ? share_types(reader, documents, report)
            : syn_fail_memory(reader->world);
    syn_documents_destroy(documents);
    syn_report_destroy(report);
    return status;
}

/* Entities. */

static syn_lifetime read_lifetime(syn_json *json) {
    for (syn_lifetime lifetime = SYN_LIFETIME_PERSISTENT; lifetime <= SYN_LIFETIME_LOCAL;
         lifetime++) {
        if (json->token == SYN_JSON_STRING &&
            syn_text_equal(json->text, syn_text_of(syn_lifetime_word(lifetime)))) {
            return lifetime;
        }
    }
    syn_json_fail(json, json->start,
                  "this is not a lifetime; write \"persistent\", \"session\" or \"local\"");
    return SYN_LIFETIME_PERSISTENT;
}

static void read_entity(syn_scene_reader *self) {
    enum { ID, NAME, PARENT, LIFETIME, COMPONENTS };
    static const char *const known[] = {"id", "name", "parent", "lifetime", "components"};
    syn_json *json = &self->input.json;
    syn_scene *scene = self->scene;
    syn_members members = syn_scan_object(json, "an entity", known, SYN_COUNT_OF(known), 1);
    syn_scene_entity entity = {.name = {"", 0},
                               .position = self->entity_count,
                               .first_component = scene->components.count};
    while (syn_scan_member(json, &members)) {
        if (members.current == ID) {
            entity.id_offset = json->start;
            entity.id = syn_scan_id(json);
        } else if (members.current == NAME) {
            entity.name = syn_scan_keep(json, &scene->texts, syn_scan_name(json));
        } else if (members.current == PARENT) {
            entity.parent_offset = json->start;
            entity.parent_id = json->token == SYN_JSON_NULL ? (syn_id){0} : syn_scan_id(json);
        } else if (members.current == LIFETIME) {
            entity.lifetime = read_lifetime(json);
        } else {
            syn_scene_read_components(self, &entity);
        }
    }
    entity.component_count = scene->components.count - entity.first_component;
    entity.has_name = syn_members_saw(&members, NAME);
    entity.has_parent = syn_members_saw(&members, PARENT);
    if (!SYN_PUSH(scene->entities, entity)) {
        syn_json_fail_memory(json);
    }
}

/* Gives SYN_OK for an entity, SYN_DONE at the end, and SYN_PENDING for any other step. */
static syn_status take_step(syn_scene_reader *self) {
    enum { ENTITIES, ASSETS };
    static const char *const known[] = {"entities", "assets", "format", "version", "types"};
    syn_json *json = &self->input.json;
    if (json->depth == 0) {
        syn_json_next(json);
        self->members = syn_scan_object(json, "a scene", known, SYN_COUNT_OF(known), 1);
    } else if (json->depth == 2) {
        if (!syn_json_more(json)) {
            return SYN_PENDING;
        }
        if (self->members.current == ENTITIES) {
            read_entity(self);
            return SYN_OK;
        }
        syn_json_skip(json);
    } else if (!syn_scan_member(json, &self->members)) {
        syn_json_next(json);
        return SYN_DONE;
    } else if (self->members.current == ENTITIES) {
        syn_scan_kind(json, SYN_JSON_ARRAY, "an array of entities");
    } else if (self->members.current == ASSETS) {
        self->has_assets = syn_scan_kind(json, SYN_JSON_ARRAY, "an array of assets");
    } else {
        syn_json_skip(json);
    }
    return SYN_PENDING;
}

syn_status syn_scene_read_entity(syn_scene_reader *reader, syn_scene *scene) {
    SYN_ASSERT(reader->has_heading);
    reader->scene = scene;
    syn_status found = SYN_PENDING;
    while (found == SYN_PENDING) {
        syn_json_stream_mark(&reader->input);
        found = take_step(reader);
        SYN_TRY(end_step(reader));
    }
    reader->entity_count += found == SYN_OK;
    return found;
}

syn_status syn_scene_pass_entity(syn_scene_reader *reader, syn_scene *scene,
                                 syn_scene_entity **out_entity) {
    enum { KEPT_ENTITIES = 256 }; /* Clearing after each would allocate for each. */
    if (scene->entities.count >= KEPT_ENTITIES) {
        syn_scene_clear(scene);
    }
    syn_status status = syn_scene_read_entity(reader, scene);
    if (status == SYN_OK) {
        *out_entity = &scene->entities.items[scene->entities.count - 1];
    } else {
        syn_scene_clear(scene);
    }
    return status;
}

void syn_scene_reader_rewind(syn_scene_reader *reader) {
    syn_json_stream_rewind(&reader->input);
    reader->entity_count = 0;
}
