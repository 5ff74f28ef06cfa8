#include "wire/versions.h"

#include "base/identity.h"

void syn_write_version_facts(syn_buffer *out, const syn_version_facts *facts) {
    syn_write_number(out, facts->id);
    syn_write_number(out, facts->reason);
    syn_write_number(out, facts->time);
    syn_write_number(out, facts->length);
    syn_write_text(out, facts->name);
    syn_write_text(out, facts->user);
}

syn_version_facts syn_read_version_facts(syn_reader *reader) {
    syn_version_facts facts = {.id = syn_read_u32(reader)};
    facts.reason = (syn_version_reason)syn_read_at_most(reader, SYN_VERSION_RESTORE);
    facts.time = syn_read_number(reader);
    facts.length = syn_read_number(reader);
    facts.name = syn_read_utf8(reader, SYN_MAX_VERSION_NAME_BYTES);
    facts.user = syn_read_utf8(reader, SYN_MAX_USER_BYTES);
    return facts;
}
