#include "wire/versions.h"

#include "client/state.h"

void syn_client_versions_free(syn_client *client) {
    syn_blob_release(client->versions.list);
    syn_blob_release(client->versions.name);
    syn_blob_release(client->versions.user);
    syn_blob_release(client->versions.exported);
}

void syn_client_keep_versions(syn_client *client, syn_blob *list) {
    syn_blob_release(client->versions.list);
    client->versions.list = syn_blob_retain(list);
}

syn_status syn_client_version_at(syn_client *client, uint32_t index,
                                 syn_version_info *out_version) {
    syn_client_versions *versions = &client->versions;
    syn_text list = syn_blob_text(versions->list);
    syn_reader rest = syn_reader_of((const uint8_t *)list.data, list.length);
    uint8_t kind = 0;
    syn_reader fields;
    do {
        if (!syn_read_record(&rest, &kind, &fields)) {
            return SYN_DONE;
        }
    } while (index-- > 0);
    syn_version_facts facts = syn_read_version_facts(&fields);
    if (fields.failed) {
        return syn_fail_unreadable(client->world, "a version");
    }
    if (!syn_blob_replace(&versions->name, facts.name) ||
        !syn_blob_replace(&versions->user, facts.user)) {
        return syn_fail_memory(client->world);
    }
    syn_version_info info = {.id = facts.id,
                             .reason = facts.reason,
                             .time = (double)facts.time / 1000,
                             .byte_count = facts.length,
                             .name = syn_blob_text(versions->name),
                             .user = syn_blob_text(versions->user)};
    SYN_REQUIRE(client->world, syn_sized_write(out_version, &info, sizeof info));
    return SYN_OK;
}

syn_status syn_client_export_version(syn_client *client, syn_text version) {
    SYN_ASSERT(!client->link.is_up);
    SYN_TRY(syn_check_text(client->world, "the version", version, SYN_MAX_VERSION_NAME_BYTES));
    return syn_blob_replace(&client->versions.exported, version) ? SYN_OK
                                                                 : syn_fail_memory(client->world);
}
