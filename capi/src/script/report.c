/* What scripts print, and what is said of their errors. */
#include <stdio.h>

#include "script/api.h"

enum { MAX_LINE_BYTES = 8192, MAX_LINES_PER_TICK = 1000 };

static syn_text text_at(duk_context *context, duk_idx_t index) {
    duk_size_t length = 0;
    const char *data = duk_get_lstring_default(context, index, &length, "", 0);
    return (syn_text){data, (uint32_t)length};
}

/* Reads one line of a stack: "    at name (script:12) strict", or "    at script:12". */
static void parse_frame(const char *line, const char *end, syn_trace *trace) {
    static const char at[] = "    at ";
    static const char file[] = SYN_SOURCE_NAME ":";
    if (strncmp(line, at, strlen(at)) != 0) {
        return;
    }
    const char *name = line + strlen(at);
    const char *open = memchr(name, '(', (size_t)(end - name));
    const char *place = open ? open + 1 : name;
    if (strncmp(place, file, strlen(file)) == 0) {
        int name_length = open && open > name ? (int)(open - name) - 1 : 0;
        snprintf(trace->frames[trace->count].name, SYN_FRAME_NAME_BYTES, "%.*s", name_length, name);
        trace->frames[trace->count++].line = (uint32_t)strtoul(place + strlen(file), NULL, 10);
    }
}

/* An Error knows where it was made, which a rethrow does not change. */
static void read_stack(duk_context *context, duk_idx_t error, syn_trace *trace) {
    syn_trace made = {0};
    duk_get_prop_string(context, error, "stack");
    const char *line = strchr(text_at(context, -1).data, '\n');
    while (line && made.count < SYN_MAX_FRAMES) {
        const char *end = strchr(line + 1, '\n');
        parse_frame(line + 1, end ? end : line + strlen(line), &made);
        line = end;
    }
    duk_pop(context);
    if (made.count > 0) {
        *trace = made;
    }
}

uint32_t syn_script_error_line(duk_context *context) {
    syn_trace trace = {0};
    read_stack(context, duk_get_top_index(context), &trace);
    return trace.count ? trace.frames[0].line : 0;
}

/* The text whose lines a trace counts. */
static syn_text code_of(const syn_script *script) {
    const syn_program *program = script->program;
    return syn_blob_text(program && program->state != SYN_PROGRAM_FAILED ? program->text : NULL);
}

static void append_stack(syn_buffer *line, syn_text source, const syn_trace *trace) {
    for (uint32_t index = 0; index < trace->count; index++) {
        const char *name = trace->frames[index].name;
        bool named = *name && strcmp(name, "[anon]") != 0 && strcmp(name, "global") != 0;
        uint32_t start = syn_short_length(line);
        syn_buffer_append_string(line, "\n    at ");
        if (named) {
            syn_append_printable(line, syn_text_of(name), SYN_FRAME_NAME_BYTES);
            syn_buffer_append_string(line, " (");
        }
        if (!syn_source_append_place(source, trace->frames[index].line, line)) {
            line->length = start;
        } else if (named) {
            syn_buffer_append_byte(line, ')');
        }
    }
}

static void append_heading(syn_buffer *line, const syn_script *script, const syn_trace *trace) {
    uint32_t slot = syn_peek_entity(script->world, script->entity);
    syn_buffer_format(line, "script of %s",
                      slot ? syn_describe_entity(script->world, slot).text : "a destroyed entity");
    for (uint32_t index = 0; index < trace->count; index++) {
        uint32_t start = syn_short_length(line);
        syn_buffer_append_string(line, ", ");
        if (syn_source_append_place(code_of(script), trace->frames[index].line, line)) {
            break;
        }
        line->length = start;
    }
    syn_buffer_append_string(line, ": ");
}

/* The host's callback may wait, for a full pipe or in a debugger, at every line. */
static void log_uncharged(syn_script *script, syn_log_level level, syn_text text) {
    syn_work_clock_read(&script->sandbox.clock);
    syn_log(script->world, level, text);
    syn_work_clock_resume(&script->sandbox.clock);
}

/* Whether the script may log another line in this tick. */
static bool take_line(syn_script *script) {
    if (++script->usage.log_lines == MAX_LINES_PER_TICK + 1) {
        syn_buffer *line = &script->scripts->line;
        syn_buffer_clear(line);
        append_heading(line, script, &(syn_trace){0});
        syn_buffer_format(line, "its lines after the first %d of this tick are left out",
                          MAX_LINES_PER_TICK);
        syn_log(script->world, SYN_LOG_WARNING, syn_buffer_text(line));
    }
    return script->usage.log_lines <= MAX_LINES_PER_TICK;
}

static void report(syn_script *script, syn_status status, syn_text text, const syn_trace *trace) {
    syn_world *world = script->world;
    syn_text source = code_of(script);
    syn_buffer *line = &script->scripts->line;
    syn_buffer_clear(line);
    append_heading(line, script, trace);
    syn_append_printable(line, text, MAX_LINE_BYTES);
    append_stack(line, source, trace);

    syn_text message = syn_buffer_text(line);
    if (line->failed) {
        message = syn_text_of("a script failed, and there is no memory to say how");
    }
    log_uncharged(script, SYN_LOG_ERROR, message);
    syn_code_raise(world, &script->author, script->entity, script->component, SYN_SCRIPT, status,
                   message);
}

void syn_script_report(syn_script *script, syn_status status, const char *text) {
    report(script, status, syn_text_of(text), &script->scripts->shared.trace);
}

static duk_ret_t encode_json(duk_context *context, void *argument) {
    (void)argument;
    duk_json_encode(context, -1);
    return 1;
}

/* Pushes the string that stands for a value: JSON for plain data, else what String() gives. */
static void push_shown(duk_context *context, duk_idx_t index) {
    if (duk_is_symbol(context, index)) {
        duk_push_string(context, "Symbol()");
        return;
    }
    if (duk_is_object(context, index) && !duk_is_error(context, index)) {
        duk_dup(context, index);
        if (duk_safe_call(context, encode_json, NULL, 1, 1) == DUK_EXEC_SUCCESS &&
            duk_is_string(context, -1)) {
            return;
        }
        duk_pop(context);
    }
    duk_dup(context, index);
    duk_to_string(context, -1);
}

void syn_script_report_thrown(duk_context *context) {
    syn_script *script = syn_script_of(context);
    syn_trace trace = script->scripts->shared.trace;
    duk_idx_t thrown = duk_get_top_index(context);
    if (duk_is_error(context, thrown)) {
        read_stack(context, thrown, &trace);
    }
    push_shown(context, thrown);
    if (take_line(script)) {
        report(script, SYN_ERR_SCRIPT, text_at(context, -1), &trace);
    }
}

void syn_script_log_arguments(duk_context *context, syn_log_level level) {
    syn_script *script = syn_script_of(context);
    duk_idx_t count = duk_get_top(context);
    syn_trace trace = {0};
    /* First, since a toString may log too. */
    for (duk_idx_t index = 0; index < count; index++) {
        if (duk_is_error(context, index)) {
            read_stack(context, index, &trace);
        }
        push_shown(context, index);
        duk_replace(context, index);
    }
    if (!take_line(script)) {
        return;
    }
    syn_buffer *line = &script->scripts->line;
    syn_buffer_clear(line);
    for (duk_idx_t index = 0; index < count && line->length < MAX_LINE_BYTES; index++) {
        uint32_t room = MAX_LINE_BYTES - syn_short_length(line);
        syn_buffer_append_string(line, index > 0 ? " " : "");
        syn_append_printable(line, text_at(context, index), room);
    }
    append_stack(line, code_of(script), &trace);
    syn_text text = syn_buffer_text(line);
    syn_check_allocated(context, !line->failed);
    log_uncharged(script, level, text);
}
