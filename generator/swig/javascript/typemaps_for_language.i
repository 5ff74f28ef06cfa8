/* JavaScript has no typemaps: emit.js turns SWIG's parse tree into calls on the wasm exports. */

/* The module has no files and cannot block. The package reads and fetches documents itself, and
 * turns tickets into promises. */
%ignore syn_documents_add_file;
%ignore syn_documents_add_url;
%ignore syn_ticket_wait;

/* From net/connection.h. A host that cannot block sets a timer by it. */
uint32_t syn_connection_idle_ms(const syn_world *world);
