#include "script_files.h"

#include <errno.h>
#include <stdio.h>

#include "base/text.h"
#include "system.h"

#define SECONDS_BETWEEN_CHECKS 0.1

typedef struct cli_script_file {
    const char *path;
    syn_text entity;
    bool compiled;
    syn_buffer imports;   /**< The paths that it was last compiled from, each with a NUL. */
    uint64_t loaded;      /**< The stamp of its files when it was last loaded. */
    uint64_t seen;        /**< Their stamp at the last check. */
    cli_process compiler; /**< Or 0. */
    FILE *output;
} cli_script_file;

static uint64_t stamp_of_imports(const cli_script_file *file) {
    uint64_t stamp = 0;
    for (uint32_t offset = 0; offset < file->imports.length;) {
        const char *path = (const char *)file->imports.data + offset;
        stamp += cli_stamp_of(path);
        offset += (uint32_t)strlen(path) + 1;
    }
    return stamp;
}

static uint64_t stamp_of_all(const cli_script_file *file) {
    return cli_stamp_of(file->path) + stamp_of_imports(file);
}

static const char *base_name(const char *path) {
    for (const char *slash = strpbrk(path, cli_separators); slash;
         slash = strpbrk(path, cli_separators)) {
        path = slash + 1;
    }
    return path;
}

/* Reads the compiler's list of the files that it read, which are relative to the first's folder. */
static void note_imports(cli_script_file *file, const char *script) {
    static const char mark[] = "\n//# syntityImport=";
    syn_buffer imports = {0};
    for (const char *name = strstr(script, mark); name; name = strstr(name, mark)) {
        name += strlen(mark);
        syn_buffer_append(&imports, file->path, (size_t)(base_name(file->path) - file->path));
        syn_buffer_append(&imports, name, strcspn(name, "\n"));
        syn_buffer_append_byte(&imports, 0);
    }
    bool same = syn_text_equal(syn_buffer_text(&imports), syn_buffer_text(&file->imports));
    if (same || imports.failed) {
        syn_buffer_free(&imports);
        return;
    }
    /* A new list is no reason to load again, but a save of the first file meanwhile is. */
    file->loaded -= stamp_of_imports(file);
    syn_buffer_free(&file->imports);
    file->imports = imports;
    file->loaded += stamp_of_imports(file);
}

static syn_status set_script(syn_world *world, syn_text name, syn_text source) {
    syn_entity entity = 0;
    syn_component script = 0;
    SYN_TRY(syn_world_find_entity(world, name.data, name.length, &entity));
    if (!entity) {
        SYN_TRY(
            syn_entity_ensure(world, name.data, name.length, 0, SYN_LIFETIME_PERSISTENT, &entity));
    }
    SYN_TRY(syn_entity_get_component(world, entity, SYN_SCRIPT, &script));
    if (!script) {
        SYN_TRY(syn_component_add(world, entity, SYN_SCRIPT, NULL, 0, &script));
    }
    SYN_TRY(syn_set_string(world, script, SYN_SCRIPT_SOURCE, source.data, source.length));
    /* Saving the same text gives a stopped script another go. */
    return syn_touch(world, script, SYN_SCRIPT_SOURCE);
}

static int install(const cli_script_file *file, cli_peer *peer, syn_buffer *source) {
    if (set_script(peer->world, file->entity, syn_buffer_text(source)) != SYN_OK) {
        syn_text message;
        syn_world_get_error(peer->world, &message);
        return cli_fail("%s: %s", file->path, message.data);
    }
    (void)fprintf(stderr, "syntity: loaded %s as the script of %s\n", file->path,
                  syn_quote(file->entity).text);
    return CLI_OK;
}

static void forget_compiler(cli_script_file *file) {
    if (file->output) {
        (void)fclose(file->output);
    }
    file->output = NULL;
    file->compiler = 0;
}

/* The compiler runs beside the ticks, as a runner that stops ticking is replaced. */
static int start_compiler(cli_script_file *file) {
    file->output = cli_temporary_file();
    int error = file->output
                    ? cli_spawn("syntity-script", file->path, file->output, &file->compiler)
                    : errno;
    if (error == 0) {
        return CLI_OK;
    }
    forget_compiler(file);
    return cli_fail("cannot run syntity-script, of the npm package syntity, for %s: %s", file->path,
                    strerror(error));
}

static int install_output(cli_script_file *file, cli_peer *peer) {
    syn_buffer source = {0};
    char chunk[4096];
    size_t length = 0;
    rewind(file->output);
    while ((length = fread(chunk, 1, sizeof chunk, file->output)) > 0) {
        syn_buffer_append(&source, chunk, length);
    }
    note_imports(file, syn_buffer_text(&source).data);
    int status = source.failed || ferror(file->output)
                     ? cli_fail("cannot read what syntity-script made of %s", file->path)
                     : install(file, peer, &source);
    syn_buffer_free(&source);
    return status;
}

static int finish_compiler(cli_script_file *file, cli_peer *peer, bool wait) {
    cli_outcome outcome = cli_outcome_of(file->compiler, wait);
    if (outcome == CLI_RUNNING) {
        return CLI_OK;
    }
    int status = outcome == CLI_SUCCEEDED ? install_output(file, peer)
                                          : cli_fail("%s did not compile", file->path);
    forget_compiler(file);
    return status;
}

static int load(cli_script_file *file, cli_peer *peer) {
    file->loaded = stamp_of_all(file);
    if (file->compiled) {
        return start_compiler(file);
    }
    syn_buffer source = {0};
    int status = cli_read_text(file->path, SYN_MAX_VALUE_BYTES, &source);
    status = status == CLI_OK ? install(file, peer, &source) : status;
    syn_buffer_free(&source);
    return status;
}

static cli_script_file parse_flag(const char *flag, bool compiled) {
    const char *equals = strchr(flag, '=');
    const char *path = equals ? equals + 1 : flag;
    const char *name = base_name(path);
    const char *dot = strrchr(name, '.');
    const char *ending = dot ? dot : name + strlen(name);
    return (cli_script_file){.path = path,
                             .entity = equals ? (syn_text){flag, (uint32_t)(equals - flag)}
                                              : (syn_text){name, (uint32_t)(ending - name)},
                             .compiled = compiled || strcmp(ending, ".ts") == 0 ||
                                         strcmp(ending, ".mts") == 0 ||
                                         strcmp(ending, ".mjs") == 0};
}

int cli_script_files_open(cli_script_files *files, const cli_arguments *arguments, cli_peer *peer) {
    const char *flag = NULL;
    for (uint32_t index = 0; (flag = cli_value_at(arguments, "watch", index)); index++) {
        if (!SYN_PUSH(files->files, parse_flag(flag, cli_has(arguments, "compile")))) {
            return cli_fail("out of memory");
        }
        cli_script_file *file = &files->files.items[index];
        CLI_TRY(load(file, peer));
        if (file->compiler) {
            CLI_TRY(finish_compiler(file, peer, true));
        }
    }
    return CLI_OK;
}

void cli_script_files_poll(cli_script_files *files, cli_peer *peer) {
    if (files->files.count == 0 || cli_now() - files->checked_at < SECONDS_BETWEEN_CHECKS) {
        return;
    }
    files->checked_at = cli_now();
    for (uint32_t index = 0; index < files->files.count; index++) {
        cli_script_file *file = &files->files.items[index];
        uint64_t stamp = stamp_of_all(file);
        /* An editor saves in several steps, so a file must first hold still for one check. */
        if (file->compiler) {
            (void)finish_compiler(file, peer, false);
        } else if (stamp != file->loaded && stamp == file->seen) {
            (void)load(file, peer);
        }
        file->seen = stamp;
    }
}

void cli_script_files_close(cli_script_files *files) {
    for (uint32_t index = 0; index < files->files.count; index++) {
        cli_script_file *file = &files->files.items[index];
        if (file->compiler) {
            cli_end_process(file->compiler);
        }
        forget_compiler(file);
        syn_buffer_free(&file->imports);
    }
    SYN_ARRAY_FREE(files->files);
}
