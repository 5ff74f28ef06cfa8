/* The system's own search is never used: it may find any version, or a file in the current folder.
 */
#include "plugin/wasmtime_file.h"

#include "base/file.h"
#include "base/text.h"
#include "plugin/plugin.h"

static bool is_file(syn_buffer *path) {
    bool is_regular = false;
    uint64_t size = 0;
    const char *text = syn_buffer_text(path).data;
    return !path->failed && syn_file_measure(text, &is_regular, &size) && is_regular;
}

static bool is_in(syn_buffer *path, size_t folder_length, const char *subfolder) {
    path->length = folder_length;
    syn_buffer_format(path, "%s%s", subfolder, syn_wasmtime_file_name);
    return is_file(path);
}

static bool find_near_this_code(syn_buffer *path) {
    static const char bin[] = "/bin/";
    syn_append_own_path(path);
    size_t folder = path->failed ? 0 : path->length;
    while (folder > 0 && path->data[folder - 1] != '/') {
        folder--;
    }
    bool is_program =
        folder >= strlen(bin) && memcmp(path->data + folder - strlen(bin), bin, strlen(bin)) == 0;
    return folder > 0 && (is_in(path, folder, "") || is_in(path, folder, "syntity/") ||
                          is_in(path, folder, is_program ? "../lib/syntity/" : "lib/syntity/"));
}

static syn_status find(syn_buffer *path, syn_error *error) {
    if (syn_append_wasmtime_variable(path)) {
        return is_file(path) ? SYN_OK
                             : syn_error_set(error, SYN_ERR_UNSUPPORTED,
                                             "SYNTITY_WASMTIME is %s, which is no file",
                                             syn_quote(syn_buffer_text(path)).text);
    }
    return find_near_this_code(path)
               ? SYN_OK
               : syn_error_set(error, SYN_ERR_UNSUPPORTED,
                               "this host has no Wasmtime: put %s beside Syntity's library, or "
                               "its path in SYNTITY_WASMTIME",
                               syn_wasmtime_file_name);
}

bool syn_plugins_can_run(void) {
    syn_buffer path = {0};
    syn_error error;
    syn_status status = find(&path, &error);
    syn_buffer_free(&path);
    return status == SYN_OK;
}

syn_status syn_wasmtime_load(void **out_library, syn_error *error) {
    syn_buffer path = {0};
    syn_status status = find(&path, error);
    *out_library = status == SYN_OK ? syn_library_open(syn_buffer_text(&path).data, error) : NULL;
    status = path.failed ? syn_error_out_of_memory(error) : *out_library ? SYN_OK : error->status;
    syn_buffer_free(&path);
    return status;
}
