/* JavaScript has no typemaps: emit.js turns SWIG's parse tree into calls on the wasm exports. */

/* From net/connection.h. A host that cannot block sets a timer by it. */
uint32_t syn_connection_idle_ms(const syn_world *world);
