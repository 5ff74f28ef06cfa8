/* `syntity init`: a small project, from the files in starter/ and the code generated for them. */
#include <stdio.h>

#include "base/text.h"
#include "commands.h"
#include "embedded/cli_json_schema.h"
#include "embedded/cli_starter_components.h"
#include "embedded/cli_starter_jsconfig.h"
#include "embedded/cli_starter_lamp.h"
#include "embedded/cli_starter_main.h"
#include "embedded/cli_starter_readme.h"
#include "embedded/cli_starter_settings.h"
#include "output.h"
#include "system.h"
#include "typed/typed.h"

/* Has either its text, or the language that it is generated in. */
typedef struct starter_file {
    const char *name;
    const char *text;
    const gen_language *language;
} starter_file;

static const starter_file files[] = {{"README.md", cli_starter_readme, NULL},
                                     {"components.json", cli_starter_components, NULL},
                                     {"components.py", NULL, &gen_python},
                                     {"main.py", cli_starter_main, NULL},
                                     {"lamp.js", cli_starter_lamp, NULL},
                                     {"scripts.d.ts", NULL, &gen_script},
                                     {"jsconfig.json", cli_starter_jsconfig, NULL},
                                     {".vscode/components.schema.json", cli_json_schema, NULL},
                                     {".vscode/settings.json", cli_starter_settings, NULL}};

typedef struct project {
    const char *folder;
    syn_engine *engine;
    syn_buffer path;
    syn_buffer code;
} project;

static const char *path_of(project *self, const starter_file *file) {
    self->path.length = 0;
    syn_buffer_format(&self->path, "%s/%s", self->folder, file->name);
    return self->path.failed ? "" : syn_buffer_text(&self->path).data;
}

static bool load_schemas(project *self) {
    syn_documents *documents = NULL;
    bool loaded = syn_documents_create(&documents) == SYN_OK &&
                  syn_documents_add(documents, SYN_TEXT("components.json"),
                                    (const uint8_t *)cli_starter_components,
                                    cli_starter_components_length) == SYN_OK &&
                  syn_engine_create(documents, NULL, NULL, &self->engine) == SYN_OK;
    syn_documents_destroy(documents);
    return loaded;
}

static int write_file(project *self, const starter_file *file) {
    const gen_language *language = file->language;
    const char *path = path_of(self, file);
    syn_buffer_clear(&self->code);
    if (self->path.failed || (language && !gen_write_code(language, self->engine,
                                                          language->default_name, &self->code))) {
        return cli_fail("out of memory");
    }
    return cli_write_file(path, language ? syn_buffer_text(&self->code) : syn_text_of(file->text));
}

static int write_project(project *self) {
    for (size_t index = 0; index < SYN_COUNT_OF(files); index++) {
        const char *path = path_of(self, &files[index]);
        if (cli_exists(path)) {
            return cli_fail("%s exists, so nothing was written; name a new folder", path);
        }
    }
    if (!load_schemas(self)) {
        return cli_fail("out of memory");
    }
    for (size_t index = 0; index < SYN_COUNT_OF(files); index++) {
        CLI_TRY(write_file(self, &files[index]));
    }
    printf("wrote a project in %s; its README.md says more. From there, run one of:\n"
           "  python3 main.py\n"
           "  syntity run --schemas components.json --watch Porch=lamp.js\n",
           self->folder);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    project self = {.folder = arguments->operand_count > 0 ? arguments->operands[0] : "."};
    if (!self.folder[0]) {
        return cli_usage_error(arguments, "the folder's name is empty");
    }
    int status = write_project(&self);
    syn_engine_destroy(self.engine);
    syn_buffer_free(&self.path);
    syn_buffer_free(&self.code);
    return status;
}

const cli_command cli_init_command = {
    .name = "init",
    .operands = "[DIR]",
    .most_operands = 1,
    .summary = "write a small project to start from",
    .details = "It has a schema, an entity script, a Python program and typed code for both.\n"
               "DIR is the current folder by default. No file is overwritten.",
    .example = "syntity init porch",
    .run = run};
