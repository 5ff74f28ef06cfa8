// Syntity, through the public API of the shared library.
#include <stdexcept>
#include <vector>

#include "contender.hpp"
#include "syntity/syntity.h"

namespace {

constexpr syn_type_id effect_type = 808;
constexpr uint32_t gain_key = 0;

void check(syn_status status) {
    if (status != SYN_OK) {
        syn_text name;
        syn_status_name(status, &name);
        throw std::runtime_error(name.data);
    }
}

struct Mover {
    syn_system system = 0;
    syn_query query = 0;
    float step = 0;
};

syn_status move_all(void *user, syn_world *world, double /*dt*/) {
    const Mover &mover = *static_cast<Mover *>(user);
    const float step = mover.step;
    uint32_t count = 0;
    syn_status status = SYN_OK;
    while ((status = syn_query_next_chunk(world, mover.query, &count)) == SYN_OK) {
        void *positions = nullptr;
        status = syn_chunk_write(world, mover.query, 0, SYN_TEXT("position"), SYN_VALUE_VEC3,
                                 &positions);
        if (status != SYN_OK) {
            break;
        }
        for (size_t lane = 0, lanes = size_t{count} * 3; lane < lanes; lane++) {
            static_cast<float *>(positions)[lane] += step;
        }
    }
    return status;
}

syn_status lift_by_gain(void *user, syn_world *world, double /*dt*/) {
    const syn_query query = static_cast<Mover *>(user)->query;
    uint32_t count = 0;
    syn_status status = SYN_OK;
    while ((status = syn_query_next_chunk(world, query, &count)) == SYN_OK) {
        void *positions = nullptr;
        const void *gains = nullptr;
        if (syn_chunk_write(world, query, 0, SYN_TEXT("position"), SYN_VALUE_VEC3, &positions) ||
            syn_chunk_read(world, query, 1, SYN_TEXT("gain"), SYN_VALUE_FLOAT, &gains)) {
            return SYN_ERR_SYSTEM;
        }
        for (size_t row = 0; row < count; row++) {
            static_cast<float *>(positions)[row * 3 + 1] += static_cast<const float *>(gains)[row];
        }
    }
    return status;
}

class WithSyntity final : public Contender {
  public:
    WithSyntity(uint32_t count, const char *schema_path) : entities(count, 1), effects(count, 1) {
        syn_documents *documents = nullptr;
        syn_engine *engine = nullptr;
        check(syn_documents_create(&documents));
        check(syn_documents_add_file(documents, SYN_TEXT(schema_path)));
        check(syn_engine_create(documents, nullptr, nullptr, &engine));
        check(syn_world_create(engine, nullptr, &world));
        syn_engine_destroy(engine);
        syn_documents_destroy(documents);
    }

    ~WithSyntity() override {
        syn_world_destroy(world);
    }

    void create(uint32_t count) override {
        syn_component transform = 0;
        for (uint32_t index = 0; index < count; index++) {
            check(
                syn_entity_create(world, nullptr, 0, 0, SYN_LIFETIME_PERSISTENT, &entities[index]));
            check(syn_component_add(world, entities[index], SYN_TRANSFORM, nullptr, 0, &transform));
            check(syn_component_add(world, entities[index], effect_type, nullptr, 0,
                                    &effects[index]));
        }
    }

    void destroy_all() override {
        for (syn_entity entity : entities) {
            check(syn_entity_destroy(world, entity));
        }
    }

    double get() override {
        double sum = 0;
        for (syn_component effect : effects) {
            float gain = 0;
            check(syn_get_float(world, effect, gain_key, &gain));
            sum += gain;
        }
        return sum;
    }

    void set(float gain) override {
        for (syn_component effect : effects) {
            check(syn_set_float(world, effect, gain_key, gain));
        }
    }

    void iterate(float step) override {
        mover.step = step;
        run(mover, move_all, nullptr);
    }

    void join() override {
        run(lifter, lift_by_gain, "DistortionAudioEffect");
    }

    void add_remove() override {
        for (size_t index = 0; index < entities.size(); index++) {
            check(syn_component_remove(world, effects[index]));
            check(syn_component_add(world, entities[index], effect_type, nullptr, 0,
                                    &effects[index]));
        }
    }

    double heights() override {
        double sum = 0;
        for (syn_entity entity : entities) {
            syn_component transform = 0;
            float position[3];
            check(syn_entity_get_component(world, entity, SYN_TRANSFORM, &transform));
            check(syn_get_vector(world, transform, SYN_TRANSFORM_POSITION, position, 3));
            sum += position[1];
        }
        return sum;
    }

  private:
    /** A whole tick with one system enabled. */
    void run(Mover &state, syn_system_callback callback, const char *also_read) {
        if (state.system == 0) {
            check(syn_system_add(world, SYN_TEXT("move"), SYN_TEXT("update"), 0, &state.system));
            check(syn_system_set_callback(world, state.system, callback, &state));
            check(
                syn_query_create(world, state.system, nullptr, 0, SYN_ORDER_STORAGE, &state.query));
            check(syn_query_add_term(world, state.query, SYN_TERM_WRITE, SYN_TEXT("Transform"),
                                     nullptr));
            if (also_read != nullptr) {
                check(syn_query_add_term(world, state.query, SYN_TERM_READ, SYN_TEXT(also_read),
                                         nullptr));
            }
        }
        check(syn_system_set_enabled(world, state.system, true));
        check(syn_world_tick(world, 0));
        check(syn_system_set_enabled(world, state.system, false));
    }

    syn_world *world = nullptr;
    std::vector<syn_entity> entities;
    std::vector<syn_component> effects;
    Mover mover;
    Mover lifter;
};

} // namespace

std::unique_ptr<Contender> make_syntity(uint32_t count, const char *schema_path) {
    return std::make_unique<WithSyntity>(count, schema_path);
}
