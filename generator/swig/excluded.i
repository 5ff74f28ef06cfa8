/* The exports that no wrapper has, each with its reason. The coverage test reads this list. */

/* No callback crosses into a binding: they read the log as data, and run the tick in steps. */
%ignore syn_world_set_log_callback;
%ignore syn_system_set_callback;

/* Chunks lend the library's memory. Bindings copy through the bulk functions. */
%ignore syn_query_next_chunk;
%ignore syn_chunk_read;
%ignore syn_chunk_write;
