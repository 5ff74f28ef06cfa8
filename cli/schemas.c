#include "commands.h"

static int run(const cli_arguments *arguments) {
    syn_engine *engine = NULL;
    int status = cli_load_files(arguments->operands, arguments->operand_count, &engine);
    syn_text document;
    if (status == CLI_OK && syn_engine_to_json(engine, &document) == SYN_OK) {
        cli_print(document);
    }
    syn_engine_destroy(engine);
    return status;
}

const cli_command cli_schemas_command = {
    .name = "schemas",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY_NUMBER,
    .summary = "print the built-ins and the files' components as one document",
    .details = "The document is normalised: equal schemas give equal text.\n"
               "A FILE of - is standard input.",
    .example = "syntity schemas effects.json > all.json",
    .run = run};
