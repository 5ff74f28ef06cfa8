/* `syntity gen`: typed code from schemas. */
#include <stdio.h>

#include "base/text.h"
#include "commands.h"
#include "output.h"
#include "peer.h"
#include "sources.h"
#include "system.h"
#include "typed/typed.h"

#define LANGUAGE_NAMES "c, csharp, python, typescript, script, c-guest or rust-guest"

enum { MOST_CODE_BYTES = 1 << 30 };

typedef struct job {
    const gen_language *language;
    const char *name;
    const char *name_space;
    syn_engine *engine;
    syn_buffer path;
    syn_buffer code;
    syn_buffer old_code;
} job;

static int read_language(job *self, const cli_arguments *arguments) {
    static const gen_language *const languages[] = {&gen_c,          &gen_csharp, &gen_python,
                                                    &gen_typescript, &gen_script, &gen_c_guest,
                                                    &gen_rust_guest};
    const char *name = cli_value(arguments, "lang", NULL);
    if (!name) {
        cli_usage_error(arguments, "give --lang: " LANGUAGE_NAMES);
        return CLI_USAGE;
    }
    syn_suggestion suggestion = {.wanted = syn_text_of(name)};
    for (size_t index = 0; index < SYN_COUNT_OF(languages); index++) {
        if (strcmp(name, languages[index]->name) == 0) {
            self->language = languages[index];
            return CLI_OK;
        }
        syn_suggestion_offer(&suggestion, syn_text_of(languages[index]->name));
    }
    cli_usage_error(arguments, "--lang takes " LANGUAGE_NAMES ", not %s%s",
                    syn_quote(suggestion.wanted).text, syn_suggestion_phrase(&suggestion).text);
    return CLI_USAGE;
}

static int refuse_name(const job *self, const cli_arguments *arguments, const char *flag,
                       const char *name) {
    return cli_usage_error(arguments,
                           "--%s cannot be %s in %s; use letters, digits and _, as in \"%s\", "
                           "and no word that the language or Syntity has taken",
                           flag, syn_quote(syn_text_of(name)).text, self->language->name,
                           self->language->default_name);
}

static int read_flags(job *self, const cli_arguments *arguments) {
    CLI_TRY(read_language(self, arguments));
    const gen_language *language = self->language;
    const char *folder = cli_value(arguments, "out", "");
    if (!folder[0]) {
        return cli_usage_error(arguments, "give --out, the folder to write to");
    }
    self->name = cli_value(arguments, "name", language->default_name);
    self->name_space = cli_value(arguments, "namespace", self->name);
    if (!gen_accepts_name(language, self->name, '\0')) {
        return refuse_name(self, arguments, "name", self->name);
    }
    if (!language->has_namespace && cli_has(arguments, "namespace")) {
        return cli_usage_error(arguments, "--namespace is for c, csharp and c-guest; use --name");
    }
    if (!gen_accepts_name(language, self->name_space, '.')) {
        return refuse_name(self, arguments, "namespace", self->name_space);
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    syn_buffer_format(&self->path, "%s%s%s%s", folder, slash, self->name, language->extension);
    return CLI_OK;
}

/* A checkout on Windows may have changed the line ends. */
static bool is_same_code(const char *old, const char *code) {
    for (; *code; old++, code++) {
        old += old[0] == '\r' && old[1] == '\n';
        if (*old != *code) {
            return false;
        }
    }
    return *old == '\0';
}

static int generate(job *self, const cli_arguments *arguments) {
    CLI_TRY(read_flags(self, arguments));
    CLI_TRY(
        cli_load_sources(arguments, arguments->operands, arguments->operand_count, &self->engine));
    if (!gen_write_code(self->language, self->engine, self->name_space, &self->code) ||
        self->path.failed) {
        return cli_fail("out of memory");
    }
    const char *path = syn_buffer_text(&self->path).data;
    bool exists = cli_exists(path);
    if (exists) {
        CLI_TRY(cli_read_text(path, MOST_CODE_BYTES, &self->old_code));
    }
    const char *old = syn_buffer_text(&self->old_code).data;
    if (is_same_code(old, syn_buffer_text(&self->code).data)) {
        printf("%s is up to date\n", path);
        return CLI_OK;
    }
    if (self->old_code.length > 0 && !strstr(old, GEN_SIGNATURE)) {
        return cli_fail("%s was not written by this command; move it, or give another --name",
                        path);
    }
    if (cli_has(arguments, "check")) {
        return cli_fail("%s is %s; run this again without --check", path,
                        exists ? "stale" : "missing");
    }
    CLI_TRY(cli_write_file(path, syn_buffer_text(&self->code)));
    printf("wrote %s\n", path);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    job self = {0};
    int status = generate(&self, arguments);
    syn_engine_destroy(self.engine);
    syn_buffer_free(&self.path);
    syn_buffer_free(&self.code);
    syn_buffer_free(&self.old_code);
    return status;
}

static const cli_flag flags[] = {
    {"lang", "LANGUAGE", LANGUAGE_NAMES, false},
    {"out", "DIR", "the folder to write to, which is made if need be", false},
    {"name", "NAME", "of the file; default: components, Components or scripts", false},
    {"namespace", "NAME", "the namespace in C#, or the prefix in C; default: --name", false},
    {"check", NULL, "write nothing, and exit with 1 if the file is stale", false},
    CLI_PEER_FLAGS,
    {0}};

const cli_command cli_gen_command = {
    .name = "gen",
    .operands = "FILE...|URL",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "write typed code for schemas",
    .details = "Writes one file, with the built-ins, the files' types and the schemas themselves.\n"
               "The ws:// address of a space stands for its schema.\n"
               "The language \"script\" gives declarations for entity scripts, and the two\n"
               "guests give the components' names and types to plug-ins.",
    .example = "syntity gen --lang csharp --out Assets/Generated effects.json",
    .flags = flags,
    .run = run};
