/* What the program does differently on each system. A function that fails sets errno. */
#ifndef SYN_CLI_SYSTEM_H
#define SYN_CLI_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/** Has the standard streams carry bytes as they are, which a console shows as UTF-8. */
void cli_prepare_process(void);

/** Has SIGINT and SIGTERM, or Ctrl+C and Ctrl+Break, call `handler` once, perhaps on another
 * thread. A second one ends the program. */
void cli_on_stop(void (*handler)(int));

/** The characters that end the name of a folder in a path. */
extern const char cli_separators[];

bool cli_exists(const char *path);

/** Also true if it exists. */
bool cli_make_folder(const char *path);

/** Replaces any file at `to`. Neither may be open. */
bool cli_rename(const char *from, const char *to);

/** Returns once the file's contents are on the disk. */
bool cli_sync(int descriptor);

/** A number that changes when the file is saved, in place or by renaming another over it. */
uint64_t cli_stamp_of(const char *path);

/** A file to write and read, which is deleted when it is closed. */
FILE *cli_temporary_file(void);

/** Never 0. It is gone once it has been ended, or has given an outcome other than running. */
typedef intptr_t cli_process;

typedef enum cli_outcome { CLI_RUNNING, CLI_SUCCEEDED, CLI_DID_NOT_SUCCEED } cli_outcome;

/** Starts a program on the PATH, with a path as its one argument. Gives 0 or a value of errno. */
int cli_spawn(const char *program, const char *path, FILE *output, cli_process *out_process);

cli_outcome cli_outcome_of(cli_process process, bool wait);
void cli_end_process(cli_process process);

/** Gives where a regular file stands, and how many bytes follow. False for any other kind. */
bool cli_measure_file(FILE *file, int64_t *out_start, uint64_t *out_size);

bool cli_seek(FILE *file, int64_t offset);

#endif
