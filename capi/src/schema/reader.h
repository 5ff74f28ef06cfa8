/* Reading members from a schema document, and noting what is wrong with them.
 *
 * Reading goes on after an error, so that one pass finds them all. The syn_read functions take NULL
 * for a member that is absent; they then give false and note nothing.
 */
#ifndef SYN_SCHEMA_READER_H
#define SYN_SCHEMA_READER_H

#include "schema/literal.h"
#include "schema/schema.h"
#include "schema/tree.h"

/** Of each severity. Beyond it, findings are only counted. */
#define SYN_MAX_FINDINGS 1000

/** The `extras` of what has none. */
#define SYN_NO_EXTRAS ((syn_text){"{}", 2})

typedef struct syn_source {
    syn_text name;
    uint32_t index; /**< 0 for the built-ins. */
    syn_tree tree;
} syn_source;

typedef struct syn_finding {
    syn_diagnostic diagnostic;
    const syn_source *source;
    uint32_t offset; /**< UINT32_MAX for none. */
    uint32_t order;
} syn_finding;

/** Set `kept` and zero the rest. */
typedef struct syn_schema_reader {
    syn_arena *kept;   /**< For what the engine will point to. */
    syn_arena scratch; /**< Its `failed` also stands for the reader's other allocations. */
    const syn_source *source;
    SYN_ARRAY(syn_finding) findings;
    uint32_t error_count;
    uint32_t warning_count;
    syn_literal literal;
} syn_schema_reader;

void syn_schema_reader_free(syn_schema_reader *reader);

static inline bool syn_schema_reader_out_of_memory(const syn_schema_reader *reader) {
    return reader->kept->failed || reader->scratch.failed;
}

/** Notes a finding in the current source. */
void syn_schema_reader_note(syn_schema_reader *reader, syn_severity severity, uint32_t offset,
                            const char *path, const char *message);

/** Notes an error at `item`. Gives false. */
SYN_PRINTF(3)
bool syn_schema_reader_error(syn_schema_reader *reader, const cJSON *item, const char *format, ...);

SYN_PRINTF(3)
void syn_schema_reader_warning(syn_schema_reader *reader, const cJSON *item, const char *format,
                               ...);

/** Adds the findings to `report` in the order of their places. False when out of memory. */
bool syn_schema_reader_report(syn_schema_reader *reader, syn_report *report);

/** Gives a member, or notes that it is missing. `example` is a value for it, as JSON. */
const cJSON *syn_require(syn_schema_reader *reader, const cJSON *object, const char *name,
                         const char *example);

/** Checks the kind of an item. `wanted` describes it, as "an array of properties". */
bool syn_read_kind(syn_schema_reader *reader, const cJSON *item, syn_json_token token,
                   const char *wanted);

bool syn_read_value(syn_schema_reader *reader, const cJSON *item, syn_value_type type,
                    syn_value *out_value);

bool syn_read_bool(syn_schema_reader *reader, const cJSON *item, bool *out_boolean);

bool syn_read_unsigned(syn_schema_reader *reader, const cJSON *item, uint64_t least, uint64_t most,
                       uint64_t *out_number);

/** Gives the empty text where it gives false. */
bool syn_read_text(syn_schema_reader *reader, const cJSON *item, syn_text *out_text);

typedef enum syn_name_style { SYN_STYLE_ANY, SYN_STYLE_PASCAL, SYN_STYLE_CAMEL } syn_name_style;

/** Like syn_read_text, with a limit on length and a warning about style. */
bool syn_read_name(syn_schema_reader *reader, const cJSON *item, syn_name_style style,
                   syn_text *out_name);

/** Whether `object` has `"reserved": true`. */
bool syn_read_reserved(syn_schema_reader *reader, const cJSON *object);

#endif
