/* The errors of Owner scripts and plug-ins, on their way from a runner to the other peers.
 *
 * The runner, the server and each hearer keep them in the same kind of list. An error belongs to
 * the source that raised it, and is passed on only while its script still has that source.
 */
#ifndef SYN_WIRE_SCRIPT_ERRORS_H
#define SYN_WIRE_SCRIPT_ERRORS_H

#include "wire/bytes.h"
#include "world/code.h"

#define SYN_MAX_SCRIPT_ERRORS 256U
#define SYN_MAX_SCRIPT_ERROR_BYTES 2048U

typedef struct syn_script_error {
    syn_id entity;
    syn_type_id type_id; /**< SYN_SCRIPT or SYN_PLUGIN. */
    uint64_t component;  /**< Its id. */
    syn_blob *source;
    syn_blob *text;
    syn_status status;
    /* The server fills these in. */
    syn_peer runner;
    uint64_t time;
    bool is_trusted;
} syn_script_error;

/** The last error of each script, oldest first. A zeroed list is empty. */
typedef SYN_ARRAY(syn_script_error) syn_script_errors;

/** Leaves the list empty, and fit for use. */
void syn_script_errors_free(syn_script_errors *errors);

/** Adds an error of a Script's present source, with the status and the server's part of `details`.
 * It replaces that script's last, or in a full list the oldest. A long text is cut. Gives the
 * entry, or NULL when out of memory. */
const syn_script_error *syn_script_errors_put(syn_script_errors *errors, const syn_world *world,
                                              syn_ref script, const syn_script_error *details,
                                              syn_text text);

/** The Script that an error names, whatever its source; or none. */
syn_ref syn_script_error_subject(const syn_world *world, const syn_script_error *error);

/** The same, but none if the source has changed since the error was put. */
syn_ref syn_script_error_current(const syn_world *world, const syn_script_error *error);

/** Stands for a source on the wire. */
uint64_t syn_source_checksum(const syn_blob *source);

/** Writes the fields that the runner's message and the server's record share. */
void syn_write_script_error(syn_buffer *out, const syn_script_error *error);

/** Writes the server's record. */
void syn_write_script_error_record(syn_buffer *out, const syn_script_error *error);

/** Reads the shared fields into `error`, but for the text, which it gives. */
syn_text syn_read_script_error(syn_reader *fields, syn_script_error *error);

#endif
