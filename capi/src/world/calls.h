/* The public calls that edit, for an author other than the host. Each has the contract of the
 * public function whose name it extends, but trusts its pointers. */
#ifndef SYN_WORLD_CALLS_H
#define SYN_WORLD_CALLS_H

#include "world/world.h"

syn_status syn_entity_create_as(syn_world *world, const syn_author *author, syn_text name,
                                syn_entity parent, syn_lifetime lifetime, syn_entity *out_entity);
syn_status syn_entity_ensure_as(syn_world *world, const syn_author *author, syn_text key,
                                syn_entity parent, syn_lifetime lifetime, syn_entity *out_entity);
syn_status syn_entity_destroy_as(syn_world *world, const syn_author *author, syn_entity entity);
syn_status syn_entity_set_name_as(syn_world *world, const syn_author *author, syn_entity entity,
                                  syn_text name);
syn_status syn_entity_set_parent_as(syn_world *world, const syn_author *author, syn_entity entity,
                                    syn_entity parent);

/** Stands for syn_component_add, syn_component_ensure and syn_component_ensure_initial. */
typedef enum syn_adding { SYN_ADD, SYN_ENSURE, SYN_ENSURE_INITIAL } syn_adding;

syn_status syn_component_add_as(syn_world *world, const syn_author *author, syn_adding adding,
                                syn_entity entity, syn_type_id type_id, syn_text name,
                                syn_component *out_component);
syn_status syn_component_remove_as(syn_world *world, const syn_author *author,
                                   syn_component component);

/** Needs an open transaction, which a failure leaves to be undone. */
syn_status syn_component_rename_as(syn_world *world, const syn_author *author,
                                   syn_component component, syn_text name);

syn_status syn_set_property_as(syn_world *world, const syn_author *author, syn_component component,
                               uint32_t key, const syn_value *value);
syn_status syn_set_number_as(syn_world *world, const syn_author *author, syn_component component,
                             uint32_t key, double value);

syn_status syn_post_message_as(syn_world *world, const syn_author *author, syn_entity entity,
                               syn_peer recipient, syn_text name, syn_text text);
syn_status syn_invoke_action_as(syn_world *world, const syn_author *author, syn_component component,
                                syn_text name, syn_text text);

#endif
