#include "jobs/asset_facts.h"

#include "base/text.h"
#include "net/http.h"
#include "scene/scan.h"

void syn_asset_facts_free(syn_asset_facts *facts) {
    syn_blob_release(facts->media_type);
    syn_digest_set_free(&facts->dependencies);
    *facts = (syn_asset_facts){0};
}

syn_status syn_asset_facts_set_media_type(syn_asset_facts *facts, syn_text media_type,
                                          syn_error *error) {
    if (!syn_http_is_plain(media_type)) {
        return syn_error_set(error, SYN_ERR_VALUE, "%s is not a media type, such as image/png",
                             syn_quote(media_type).text);
    }
    return syn_blob_replace(&facts->media_type, media_type) ? SYN_OK
                                                            : syn_error_out_of_memory(error);
}

syn_status syn_read_asset_uri(syn_text uri, syn_digest *out_digest, syn_error *error) {
    return syn_digest_from_uri(uri, out_digest)
               ? SYN_OK
               : syn_error_set(error, SYN_ERR_VALUE,
                               "%s is not an asset's URI, which is \"" SYN_ASSET_SCHEME
                               "\" and 64 lower-case hex digits",
                               syn_quote(uri).text);
}

static syn_digest read_uri(syn_json *json) {
    syn_digest digest = {{0}};
    syn_error error;
    if (syn_scan_kind(json, SYN_JSON_STRING, "an asset's URI") &&
        syn_read_asset_uri(json->text, &digest, &error) != SYN_OK) {
        syn_scan_refuse(json, json->start, &error);
    }
    return digest;
}

static void read_dependencies(syn_json *json, syn_digest_set *dependencies) {
    syn_scan_kind(json, SYN_JSON_ARRAY, "an array of URIs");
    while (syn_json_more(json)) {
        syn_digest digest = read_uri(json);
        (void)syn_digest_set_add(dependencies, &digest);
    }
    if (dependencies->failed) {
        syn_json_fail_memory(json);
    }
}

void syn_read_asset_fact(syn_json *json, syn_asset_facts *facts) {
    const char *name = json->name.data;
    syn_error error;
    if (strcmp(name, "uri") == 0) {
        facts->digest = read_uri(json);
    } else if (strcmp(name, "size") == 0) {
        facts->size = syn_scan_unsigned(json, INT64_MAX);
    } else if (strcmp(name, "dependencies") == 0) {
        read_dependencies(json, &facts->dependencies);
    } else if (strcmp(name, "mediaType") != 0) {
        syn_json_skip(json);
    } else if (syn_scan_kind(json, SYN_JSON_STRING, "a media type") &&
               syn_asset_facts_set_media_type(facts, json->text, &error) != SYN_OK) {
        syn_scan_refuse(json, json->start, &error);
    }
}
