/* An engine's schemas as one normalised document. */
#ifndef SYN_SCHEMA_EXPORT_H
#define SYN_SCHEMA_EXPORT_H

#include "base/buffer.h"
#include "schema/schema.h"

/** Appends the interfaces by name, then components and stubs by typeId. A member that has its
 * default is left out. */
void syn_export_schemas(const syn_engine *engine, syn_buffer *buffer);

/** Appends a document of what is `declared`, and the stubs, in the order that they have. */
void syn_export_declared(const syn_engine *engine, syn_buffer *buffer);

/** Appends a document of one type, with the interfaces that it implements. */
void syn_export_type(const syn_type *type, syn_buffer *buffer);

#endif
