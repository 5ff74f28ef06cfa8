#include "rules/space_schema.h"

#include "schema/report.h"

void syn_write_schema_record(syn_buffer *out, const syn_schema_record *record) {
    size_t start = syn_record_begin(out, SYN_RECORD_SCHEMA);
    syn_write_number(out, record->version);
    syn_write_text(out, record->document);
    syn_record_end(out, start);
}

syn_schema_record syn_read_schema_record(syn_reader *fields) {
    syn_schema_record record = {.version = syn_read_u32(fields)};
    record.document = syn_read_utf8(fields, SYN_MAX_DOCUMENT_BYTES);
    return record;
}

static void take_errors(const syn_report *report, syn_error *error) {
    syn_buffer lines = {0};
    syn_diagnostic finding = {.size = sizeof finding};
    for (uint32_t index = 0; lines.length < sizeof error->text &&
                             syn_report_get_diagnostic_at(report, index, &finding) == SYN_OK;
         index++) {
        if (finding.severity == SYN_SEVERITY_ERROR) {
            syn_report_list(&lines, &finding);
        }
    }
    syn_text text = syn_buffer_text(&lines);
    syn_error_set(error, text.length > 0 ? SYN_ERR_SCHEMA : SYN_OK, "%.*s",
                  (int)(text.length - (text.length > 0)), text.data);
    syn_buffer_free(&lines);
}

syn_status syn_read_documents(const syn_documents *documents, bool skip_invalid, syn_report *report,
                              syn_engine **out_engine, syn_error *error) {
    syn_engine_options options = {.size = sizeof options, .skip_invalid = skip_invalid};
    syn_report *own = NULL;
    *out_engine = NULL;
    syn_status status = report ? SYN_OK : syn_report_create(&own);
    report = report ? report : own;
    status = status == SYN_OK ? syn_engine_create(documents, &options, report, out_engine) : status;
    take_errors(report, error);
    syn_report_destroy(own);
    if (status == SYN_ERR_MEMORY) {
        syn_error_set(error, status, "out of memory");
    }
    return status;
}

syn_status syn_read_schema(syn_text document, const char *name, bool skip_invalid,
                           syn_engine **out_engine, syn_error *error) {
    syn_documents *documents = NULL;
    *out_engine = NULL;
    syn_status status =
        syn_documents_create(&documents) == SYN_OK &&
                syn_documents_add(documents, SYN_TEXT(name), (const uint8_t *)document.data,
                                  document.length) == SYN_OK
            ? syn_read_documents(documents, skip_invalid, NULL, out_engine, error)
            : syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    syn_documents_destroy(documents);
    return status;
}

syn_status syn_rules_set_schema(syn_rules *rules, syn_engine *schema) {
    SYN_TRY(syn_world_set_space_schema(rules->world, schema));
    syn_type_record record;
    for (uint32_t cursor = 0; syn_type_records_next(&rules->types, &cursor, &record);) {
        syn_type_record defined = syn_defined_type(schema, record.type_id, record.key);
        if (syn_type_record_exists(&defined) && !syn_type_records_clash(&defined, &record) &&
            !syn_type_records_put(&rules->types,
                                  &(syn_type_record){record.type_id, record.key, 0, {"", 0}})) {
            return syn_fail_memory(rules->world);
        }
    }
    return SYN_OK;
}
