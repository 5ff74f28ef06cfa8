/* A scene's member "assets": an array in which each asset is an object with its facts, followed by
 * strings with its bytes in base64. No item is long, so a scene is still read through a window. */
#ifndef SYN_JOBS_SCENE_ASSETS_H
#define SYN_JOBS_SCENE_ASSETS_H

#include "base/json_stream.h"
#include "jobs/transfer.h"

/* Writing. */

void syn_write_asset_heading(syn_buffer *text, const syn_asset_facts *facts, bool is_first);

/** Takes as many of `bytes` as fill whole strings, or all if they are the asset's last. */
void syn_write_asset_bytes(syn_buffer *text, syn_buffer *bytes, bool are_last);

void syn_write_assets_end(syn_buffer *text);

/* Reading. */

/** Uploads a scene's assets. Zero it, open `input` and set `to`. It must not move once it has run.
 */
typedef struct syn_unpacker {
    syn_json_stream input;
    const syn_remote *to; /**< Or NULL, only to check them. */
    bool is_waiting;      /**< For `input` to be supplied. */
    bool is_busy;         /**< Running it again need not wait. */
    syn_digest_set mentioned;
    syn_digest_set contained;

    bool is_in_assets;
    syn_asset_facts facts;
    syn_sha256 hash;
    syn_buffer piece;
    syn_transfer upload;
} syn_unpacker;

/** Gives SYN_PENDING until the scene has ended, and the space has all of its assets. */
syn_status syn_unpacker_run(syn_unpacker *unpacker, uint32_t wait_ms, syn_error *error);

void syn_unpacker_free(syn_unpacker *unpacker);

#endif
