/* An engine's schemas as one normalised document. */
#ifndef SYN_SCHEMA_EXPORT_H
#define SYN_SCHEMA_EXPORT_H

#include "base/buffer.h"
#include "schema/schema.h"

/** Appends the interfaces by name, then components and stubs by typeId. A member that has its
 * default is left out. */
void syn_export_schemas(const syn_engine *engine, syn_buffer *buffer);

#endif
