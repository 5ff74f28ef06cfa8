#include "net/roots.h"

#if !defined(_WIN32)
#include <dirent.h>

#include "base/file.h"
#include "net/root_cache.h"

enum { MAX_ROOT_BYTES = 1 << 20 };

static void append_root(const char *folder, const char *name, syn_buffer *bundle) {
    syn_buffer path = {0};
    syn_buffer_format(&path, "%s/%s", folder, name);
    size_t start = bundle->length;
    syn_error error;
    syn_status status =
        path.failed ? SYN_ERR_MEMORY
                    : syn_file_read(syn_buffer_text(&path).data, MAX_ROOT_BYTES, bundle, &error);
    if (status == SYN_OK) {
        syn_buffer_append_string(bundle, "\n");
    } else {
        bundle->length = start;
        bundle->failed |= status == SYN_ERR_MEMORY;
    }
    syn_buffer_free(&path);
}

void syn_roots_gather(const char *folder, syn_buffer *bundle) {
    DIR *entries = opendir(folder);
    if (!entries) {
        return;
    }
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        append_root(folder, entry->d_name, bundle);
    }
    (void)closedir(entries);
}

/* Android names its files by a hash that OpenSSL no longer looks for, so it cannot take the folder.
 * The first is kept up to date, from Android 14 on. */
CURLcode syn_roots_trust_platform(syn_curl *curl) {
    static const char *const folders[] = {"/apex/com.android.conscrypt/cacerts",
                                          "/system/etc/security/cacerts"};
    syn_buffer *bundle = &curl->roots;
    for (size_t index = 0; index < SYN_COUNT_OF(folders) && bundle->length == 0; index++) {
        syn_roots_gather(folders[index], bundle);
    }
    if (bundle->failed) {
        return CURLE_OUT_OF_MEMORY;
    }
    if (bundle->length > 0 && syn_root_cache_trust(curl, NULL) == CURLE_OK) {
        return CURLE_OK;
    }
    CURLcode code = curl_easy_setopt(curl->easy, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_NATIVE_CA);
#if LIBCURL_VERSION_NUM >= 0x074D00
    if (code == CURLE_OK && bundle->length > 0) {
        struct curl_blob roots = {bundle->data, bundle->length, CURL_BLOB_NOCOPY};
        code = curl_easy_setopt(curl->easy, CURLOPT_CAINFO_BLOB, &roots);
    }
#endif
    return code;
}
#endif
