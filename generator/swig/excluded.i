/* The exports that wrappers leave out, each with its reason. The coverage test reads this list. */

/* No callback crosses into a binding: they read the log as data, and run the tick in steps. */
%ignore syn_world_set_log_callback;
%ignore syn_system_set_callback;
%ignore syn_set_allocator;

/* Chunks lend the library's memory. Bindings copy through the bulk functions. */
%ignore syn_query_next_chunk;
%ignore syn_chunk_read;
%ignore syn_chunk_write;

/* JavaScript alone, whose wrapper is made from the XML tree. Its module has no files and cannot
 * block: the package reads and fetches documents itself, and turns tickets into promises. */
#ifdef SWIGXML
%ignore syn_documents_add_file;
%ignore syn_documents_add_url;
%ignore syn_job_asset_uri_file;
%ignore syn_job_fetch_asset_file;
%ignore syn_job_upload_asset_file;
%ignore syn_ticket_wait;
#endif
