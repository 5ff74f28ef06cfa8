/* The inspector's files, which are part of the program. */
#ifndef SYN_SERVER_FRONT_INSPECTOR_H
#define SYN_SERVER_FRONT_INSPECTOR_H

#include <stdint.h>

/** The page may reach only this server, turn no text into markup or code, and not be framed. */
#define SYN_INSPECTOR_HEADERS                                                                      \
    "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "          \
    "style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "  \
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'\r\n"         \
    "Referrer-Policy: strict-origin\r\n"

typedef struct syn_inspector_file {
    const char *path;
    const char *type;
    const char *bytes;
    const uint32_t *length;
} syn_inspector_file;

/** The file at a request's path, or NULL. A build without the inspector has a page at "/" that
 * says how to get it. */
const syn_inspector_file *syn_inspector_find(const char *path);

#endif
