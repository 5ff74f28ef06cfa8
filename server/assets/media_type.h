/* The media type of an asset: which are taken, and which a browser is told. */
#ifndef SYN_SERVER_ASSETS_MEDIA_TYPE_H
#define SYN_SERVER_ASSETS_MEDIA_TYPE_H

#include "base/asset_uri.h"
#include "base/common.h"

enum { SYN_MAX_MEDIA_TYPE_BYTES = 127 };

typedef struct syn_media_type {
    char text[SYN_MAX_MEDIA_TYPE_BYTES + 1];
} syn_media_type;

/** Reads `type/subtype[; name=value]...`. Gives the unknown type for an empty text, and also, with
 * false, for a malformed one. */
bool syn_media_type_parse(syn_text text, syn_media_type *out_type);

/** The type itself, or the unknown one if a browser might run it or apply it to a page. */
const char *syn_media_type_to_serve(const syn_media_type *type);

#endif
