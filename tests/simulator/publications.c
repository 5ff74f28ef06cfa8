/* Publications that race with edits. Many are refused, for the role or as breaking, by design. */
#include <stdio.h>

#include "client/state.h"
#include "simulator.h"

#define PROPERTY(key, name, type, rest)                                                            \
    "{\"key\":" #key ",\"name\":\"" name "\",\"type\":\"" type "\",\"defaultValue\":" rest "}"
#define LAMP_AS(name, properties)                                                                  \
    "{\"typeId\":100,\"name\":\"" name                                                             \
    "\",\"id\":\"org.example/Lamp\",\"properties\":[" properties "]}"
#define BELL_WITH(rest)                                                                            \
    "{\"typeId\":101,\"name\":\"Bell\",\"id\":\"org.example/Bell\"," rest "\"properties\":[]}"

/* From here on they take away what peers with the newest schemas rely on. */
enum { FIRST_DISRUPTIVE = 8 };

static const char *const documents[] = {
    LAMP_AS("Lamp", PROPERTY(20, "glow", "float", "0.25")),
    LAMP_AS("Light", PROPERTY(20, "shine", "float", "0.5,\"range\":{\"min\":0,\"max\":0.5}")),
    LAMP_AS("Lamp", PROPERTY(21, "note", "string", "\"new\"")),
    LAMP_AS("Lamp", PROPERTY(21, "note", "int", "3")),
    LAMP_AS("Lamp", PROPERTY(0, "level", "float", "0.25,\"range\":{\"min\":0,\"max\":0.5}")),
    LAMP_AS("Lamp", PROPERTY(0, "level", "float", "0.5")),
    LAMP_AS("Lamp", PROPERTY(5, "lit", "bool", "false")),
    LAMP_AS("Lamp", "{\"key\":20,\"reserved\":true}"),
    LAMP_AS("Lamp", "{\"key\":2,\"reserved\":true}"),
    LAMP_AS("Lamp", PROPERTY(1, "count", "string", "\"some\"")),
    "{\"typeId\":101,\"reserved\":true}",
    BELL_WITH("\"replicate\":false,"),
    BELL_WITH("")};

void publish_schemas(simulation *run, const actor *who) {
    publish_text(
        run, who,
        documents[draw(run, run->mixes_schemas ? SYN_COUNT_OF(documents) : FIRST_DISRUPTIVE)]);
}

void publish_text(simulation *run, const actor *who, const char *text) {
    syn_documents *list = NULL;
    syn_ticket ticket = 0;
    if (run->is_verbose) {
        printf("    %s\n", text);
    }
    rig_require(&run->rig,
                syn_documents_create(&list) == SYN_OK &&
                    syn_documents_add(list, SYN_TEXT("simulator"), (const uint8_t *)text,
                                      (uint32_t)strlen(text)) == SYN_OK,
                "out of memory");
    syn_status status = syn_client_publish(who->peer->client, list, draw(run, 2), NULL, &ticket);
    rig_require(&run->rig, status != SYN_ERR_SCHEMA, who->peer->world->error.text);
    syn_documents_destroy(list);
}
