#include "rig/schemas.h"

#define PROPERTY(key, name, type, rest)                                                            \
    "{\"key\":" #key ",\"name\":\"" name "\",\"type\":\"" type "\",\"defaultValue\":" rest "}"
#define TYPE(type_id, name, rest, properties)                                                      \
    "{\"typeId\":" #type_id ",\"name\":\"" name "\"," rest ",\"properties\":[" properties "]}"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are literals to be joined */
#define LAMP_TYPE(highest, count, more)                                                            \
    TYPE(100, "Lamp", "\"id\":\"org.example/Lamp\"",                                               \
         PROPERTY(0, "level", "float", "0.5,\"range\":{\"min\":0,\"max\":" highest "}") ","        \
         count ","                                                                                 \
         PROPERTY(2, "label", "string", "\"\"") ","                                                \
         PROPERTY(3, "tags", "stringToStringMap", "{}") ","                                        \
         PROPERTY(4, "offset", "vec3", "[0,0,0]") ","                                              \
         PROPERTY(7, "tenth", "float", "0,\"range\":{\"min\":0,\"max\":0.1}") ","                  \
         PROPERTY(8, "anyFloat", "float", "0") more) ","                                           \
    TYPE(103, "Sparkle", "\"replicate\":false", PROPERTY(0, "level", "float", "0"))
#define BAG_TYPE(more)                                                                             \
    TYPE(140, "Bag", "\"id\":\"org.example/Bag\"",                                                 \
         PROPERTY(0, "coins", "int", "0") ","                                                      \
         PROPERTY(1, "items", "string[]", "[]") ","                                                \
         PROPERTY(2, "notes", "stringToStringMap", "{}") more) ","
/* NOLINTEND(bugprone-macro-parentheses) */

static const char *const documents[] = {
    [SCHEMAS_OLD] = "[" BAG_TYPE("")
                    LAMP_TYPE("1", PROPERTY(1, "count", "int", "0"), "") "]",
    [SCHEMAS_NEW] = "[" BAG_TYPE("," PROPERTY(3, "stock", "int", "3")
                                 "," PROPERTY(4, "kit", "int[]", "[1,2],\"maxItems\":3")
                                 "," PROPERTY(5, "weight", "double", "0.5")
                                 "," PROPERTY(6, "seal", "bytes", "\"\""))
                    LAMP_TYPE("0.75", PROPERTY(1, "count", "int", "0"),
                                  "," PROPERTY(5, "lit", "bool", "true")
                                  "," PROPERTY(6, "size", "vec2", "[1,1]")) ","
                    TYPE(101, "Bell", "\"id\":\"org.example/Bell\"",
                         PROPERTY(0, "tune", "string", "\"ding\"")) "]",
    [SCHEMAS_RIVAL] = "[" BAG_TYPE("")
                      LAMP_TYPE("1", PROPERTY(1, "count", "string", "\"none\""), "") ","
                      TYPE(101, "Horn", "\"id\":\"net.example/Horn\"",
                           PROPERTY(0, "tune", "string", "\"toot\"")) "]",
    [SCHEMAS_NONE] = "[]"};
/* clang-format on */

syn_engine *rig_make_engine(schema_version version) {
    syn_documents *list = NULL;
    syn_engine *engine = NULL;
    const char *text = documents[version];
    if (syn_documents_create(&list) == SYN_OK &&
        syn_documents_add(list, SYN_TEXT("rig"), (const uint8_t *)text, (uint32_t)strlen(text)) ==
            SYN_OK) {
        syn_engine_create(list, NULL, NULL, &engine);
    }
    syn_documents_destroy(list);
    return engine;
}
