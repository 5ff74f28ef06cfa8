/* Counts the ticks of each Probe, and does what the first one's `act` says: see offences.json. */
#include <syntity_guest.h>
#include <wasm_simd128.h>

enum {
    COUNT,
    LOOP,
    GROW,
    BAD_ADDRESS,
    RECURSE,
    WRITE_UNDECLARED,
    WRITE_OUT_OF_RANGE,
    WRITE_NAN,
    PASS_BAD_ADDRESS,
    CALL_HOST,
    CREATE,
    POST,
    EDIT_PLUGIN,
    FAIL,
    RECURSE_AND_EDIT,
    FILL,
    DECLARE_LATE,
    ADD_UNDECLARED,
    WRITE_UNSCRIPTABLE,
    PASS_BAD_QUERY,
    BUILD,
    DESTROY,
    USE_VECTORS
};

#ifdef IMPORTS_WASI
__attribute__((import_module("wasi_snapshot_preview1"), import_name("proc_exit"))) void leave(int);
#endif

static syn_guest_query probes;
static volatile uint32_t sink;
static uint8_t pile[1 << 20];
static const syn_guest_float low = 0.5F;

static void recurse(syn_guest_entity entity) {
    if (entity) {
        syn_guest_set(entity, "Probe.level", SYN_GUEST_FLOAT, &low, sizeof low);
    }
    if (sink == 0) {
        recurse(entity);
    }
    sink++;
}

static float mix_lanes(void) {
    static volatile float source = 0.125F;
    float lanes[4] = {source, source * 2, source * 3, source * 4};
    v128_t all = wasm_v128_load(lanes);
    all = wasm_f32x4_add(all, wasm_i32x4_shuffle(all, all, 3, 2, 1, 0));
    return wasm_f32x4_extract_lane(wasm_f32x4_add(all, wasm_f32x4_const(0, 0.25F, 0, 0)), 1);
}

static void write_level(float level, uint32_t count) {
    float levels[SYN_GUEST_CHUNK_ROWS] = {level};
    syn_guest_write(probes, "Probe.level", SYN_GUEST_FLOAT, levels, count);
}

static void build(syn_guest_entity parent) {
    syn_guest_entity made = syn_guest_create("Made", parent, SYN_GUEST_PERSISTENT);
    syn_guest_set(made, "Marker.label", SYN_GUEST_STRING, "größe", sizeof "größe" - 1);
    syn_guest_set(made, "Marker.lit", SYN_GUEST_BOOL, &(uint8_t){7}, 1);
    syn_guest_ensure(made, "Transform");
    syn_guest_ensure(made, "Probe");
    syn_guest_remove(made, "Probe");
    syn_guest_post(syn_guest_this_entity(), SYN_GUEST_TO_ALL, "built", "{}");
    syn_guest_log("built");
}

static void offend_forever(int64_t act) {
    for (;;) {
        if (act == GROW) {
            sink = (uint32_t)__builtin_wasm_memory_grow(0, 16);
        } else if (act == CALL_HOST) {
            syn_guest_this_entity();
        } else if (act == CREATE) {
            syn_guest_create("", 0, SYN_GUEST_LOCAL);
        } else if (act == POST) {
            syn_guest_post(0, SYN_GUEST_TO_ALL, "again", "");
        } else if (act == FILL) {
            __builtin_memset(pile, (int)sink, sizeof pile);
            sink = pile[sink % sizeof pile];
        } else {
            sink++;
        }
    }
}

static void perform(int64_t act, syn_guest_entity entity, uint32_t count) {
    static syn_guest_vec3 positions[SYN_GUEST_CHUNK_ROWS];
    switch (act) {
    case COUNT:
        break;
    case BAD_ADDRESS:
        sink = *(volatile uint32_t *)0x7FFFFFF0;
        break;
    case RECURSE:
    case RECURSE_AND_EDIT:
        recurse(act == RECURSE ? 0 : entity);
        break;
    case WRITE_UNDECLARED:
        syn_guest_write(probes, "Transform.position", SYN_GUEST_VEC3, positions, count);
        break;
    case WRITE_OUT_OF_RANGE:
    case WRITE_NAN:
        write_level(act == WRITE_NAN ? __builtin_nanf("") : 2, count);
        break;
    case PASS_BAD_ADDRESS:
        syn_guest_read(probes, "Probe.level", SYN_GUEST_FLOAT, (void *)0xFFFFFFFE, count);
        break;
    case EDIT_PLUGIN:
        syn_guest_remove(syn_guest_this_entity(), "syntity.core/Plugin");
        break;
    case FAIL:
        syn_guest_fail("no birds");
    case DECLARE_LATE:
        syn_guest_add_query(0, SYN_GUEST_ANY_ORDER);
        break;
    case ADD_UNDECLARED:
        syn_guest_ensure(entity, "Marker");
        break;
    case WRITE_UNSCRIPTABLE:
        syn_guest_set(entity, "Marker.secret", SYN_GUEST_INT, &act, sizeof act);
        break;
    case PASS_BAD_QUERY:
        syn_guest_next_chunk(99);
        break;
    case BUILD:
        build(entity);
        break;
    case DESTROY:
        syn_guest_destroy(entity);
        break;
    case USE_VECTORS:
        write_level(mix_lanes(), count);
        break;
    default:
        offend_forever(act);
    }
}

static void probe(double dt) {
    (void)dt;
    int64_t numbers[SYN_GUEST_CHUNK_ROWS];
    syn_guest_entity entities[SYN_GUEST_CHUNK_ROWS];
    for (uint32_t count; (count = syn_guest_next_chunk(probes));) {
        syn_guest_read(probes, "Probe.ticks", SYN_GUEST_INT, numbers, count);
        for (uint32_t row = 0; row < count; row++) {
            numbers[row]++;
        }
        syn_guest_write(probes, "Probe.ticks", SYN_GUEST_INT, numbers, count);
        syn_guest_read(probes, "Probe.act", SYN_GUEST_INT, numbers, count);
        syn_guest_read_entities(probes, entities, count);
        perform(numbers[0], entities[0], count);
    }
}

void syntity_setup(void) {
#ifdef IMPORTS_WASI
    leave(1);
#endif
    probes =
        syn_guest_add_query(syn_guest_add_system("probe", "update", 0, probe), SYN_GUEST_ANY_ORDER);
    syn_guest_add_term(probes, SYN_GUEST_WRITE, "Probe");
    syn_guest_add_term(probes, SYN_GUEST_OPTIONAL, "Transform");
}
