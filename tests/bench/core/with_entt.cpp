// EnTT, with views for iteration and entt::meta for access by run-time ids.
#include <entt/entt.hpp>
#include <vector>

#include "contender.hpp"

namespace {

using namespace entt::literals;

struct Transform {
    float position[3]{0, 0, 0};
    float rotation[4]{0, 0, 0, 1};
    float scale[3]{1, 1, 1};
};

struct Effect {
    float gain = 0.25F;
    float level = 0.5F;
    int64_t mode = 0;
};

class WithEntt final : public Reflecting {
  public:
    explicit WithEntt(uint32_t count) : entities(count, entt::entity{entt::null}) {
        entt::meta_factory<Effect>{}
            .type("DistortionAudioEffect"_hs)
            .data<&Effect::gain>("gain"_hs)
            .data<&Effect::level>("level"_hs)
            .data<&Effect::mode>("mode"_hs);
    }

    void create(uint32_t count) override {
        for (uint32_t index = 0; index < count; index++) {
            entities[index] = registry.create();
            registry.emplace<Transform>(entities[index]);
            registry.emplace<Effect>(entities[index]);
        }
    }

    void destroy_all() override {
        registry.destroy(entities.begin(), entities.end());
    }

    double get() override {
        double sum = 0;
        for (entt::entity entity : entities) {
            sum += reflect(entity).get(member_id).cast<float>();
        }
        return sum;
    }

    void set(float gain) override {
        for (entt::entity entity : entities) {
            reflect(entity).set(member_id, gain);
        }
    }

    void set_some(const std::vector<uint32_t> &order, float gain) override {
        for (uint32_t index : order) {
            reflect(entities[index]).set(member_id, gain);
        }
    }

    void iterate(float step) override {
        registry.view<Transform>().each([step](Transform &transform) {
            for (float &axis : transform.position) {
                axis += step;
            }
        });
    }

    void join() override {
        registry.view<Transform, const Effect>().each(
            [](Transform &transform, const Effect &effect) {
                transform.position[1] += effect.gain;
            });
    }

    void add_remove() override {
        for (entt::entity entity : entities) {
            registry.erase<Effect>(entity);
            registry.emplace<Effect>(entity);
        }
    }

    double heights() override {
        double sum = 0;
        for (entt::entity entity : entities) {
            sum += registry.get<Transform>(entity).position[1];
        }
        return sum;
    }

  private:
    entt::meta_any reflect(entt::entity entity) {
        return entt::resolve(type_id).from_void(registry.storage(storage_id)->value(entity));
    }

    entt::registry registry;
    std::vector<entt::entity> entities;
    entt::id_type type_id = "DistortionAudioEffect"_hs;
    entt::id_type storage_id = entt::type_hash<Effect>::value();
    entt::id_type member_id = "gain"_hs;
};

} // namespace

std::unique_ptr<Reflecting> make_entt(uint32_t count) {
    return std::make_unique<WithEntt>(count);
}
