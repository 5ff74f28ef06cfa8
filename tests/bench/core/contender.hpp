// The work that each library does: entities with a Transform and a DistortionAudioEffect.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

class Contender {
  public:
    virtual ~Contender() = default;

    /** Makes `count` entities, each with both components at their defaults. */
    virtual void create(uint32_t count) = 0;
    virtual void destroy_all() = 0;

    /** Sums `gain`, reading each by handle and run-time key. */
    virtual double get() = 0;
    virtual void set(float gain) = 0;

    /** position += step, on every axis. */
    virtual void iterate(float step) = 0;

    /** position.y += gain. */
    virtual void join() = 0;

    /** Removes each entity's effect and adds it again. */
    virtual void add_remove() = 0;

    /** Sums position.y, to check the work. */
    virtual double heights() = 0;
};

class Reflecting : public Contender {
  public:
    /** Like `set`, for the entities with these indices. */
    virtual void set_some(const std::vector<uint32_t> &order, float gain) = 0;
};

/** Both have touched room for the handles of `count` entities, which is no part of their memory. */
std::unique_ptr<Contender> make_syntity(uint32_t count, const char *schema_path);
std::unique_ptr<Reflecting> make_entt(uint32_t count);
