<abi-corpus version="2.1" soname="libsyntity.so.1">
  <elf-function-symbols>
    <elf-symbol name="syn_authority_assign" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_authority_claim" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_authority_get_holder" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_authority_is_own" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_authority_release" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_authority_transfer" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_bulk_create" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_bulk_read" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_bulk_write" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_chunk_read" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_chunk_write" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_component_add" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_component_ensure" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_component_get_info" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_component_is_alive" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_component_remove" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_connect_options_init" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_documents_add" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_documents_add_file" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_documents_add_url" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_documents_create" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_documents_destroy" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_create" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_destroy" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_find_type" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_get_interface_at" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_get_option_at" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_get_property_at" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_get_type" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_get_type_at" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_get_type_count" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_options_init" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_engine_to_json" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_clone" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_create" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_destroy" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_ensure" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_find_property" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_children" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_component" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_components" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_creator" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_global_pose" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_id" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_lifetime" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_name" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_get_parent" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_is_alive" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_move" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_set_name" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_entity_set_parent" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_event_kind_name" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_find_property" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_bool" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_float" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_generation" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_int" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_map" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_property" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_string" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_get_vector" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_has_changed" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_invoke_action" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_map_next" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_post_message" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_query_add_term" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_query_create" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_query_destroy" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_query_find" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_query_get_components" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_query_get_entities" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_query_next_chunk" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_report_create" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_report_destroy" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_report_get_count" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_report_get_diagnostic_at" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_report_get_text" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_scene_instantiate" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_scene_load" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_scene_save" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_bool" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_float" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_int" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_map" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_number" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_property" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_string" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_set_vector" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_stage_insert" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_status_name" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_system_add" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_system_remove" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_system_set_callback" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_system_set_enabled" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_ticket_check" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_ticket_discard" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_ticket_wait" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_touch" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_touch_transient" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_transaction_abort" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_transaction_begin" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_transaction_commit" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_value_type_name" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_version" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_connect" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_create" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_destroy" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_disconnect" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_find_entity" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_find_entity_by_id" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_find_type" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_flush" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_format_id" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_get_connection" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_get_entities" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_get_error" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_get_peer_at" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_get_script_limits" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_keep_log" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_needs_tick" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_next_event" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_next_log" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_options_init" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_parse_id" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_poll" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_request_tick" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_set_event_mask" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_set_log_callback" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_set_script_limits" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_set_token" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_sync" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_tick" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_tick_begin" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_tick_end" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
    <elf-symbol name="syn_world_tick_next" type="func-type" binding="global-binding" visibility="default-visibility" is-defined="yes" />
  </elf-function-symbols>
  <abi-instr address-size="64" path="syntity" language="LANG_C11"><pointer-type-def type-id="type-id-231" size-in-bits="64" id="type-id-14" />
<pointer-type-def type-id="type-id-281" size-in-bits="64" id="type-id-293" />
<typedef-decl name="syn_status" type-id="type-id-323" id="type-id-16" />
<enum-decl name="syn_status" id="type-id-323"><underlying-type type-id="type-id-19" /><enumerator name="SYN_OK" value="0" /><enumerator name="SYN_DONE" value="1" /><enumerator name="SYN_PENDING" value="2" /><enumerator name="SYN_ERR_ARGUMENT" value="-1" /><enumerator name="SYN_ERR_MEMORY" value="-2" /><enumerator name="SYN_ERR_HANDLE" value="-3" /><enumerator name="SYN_ERR_NOT_FOUND" value="-4" /><enumerator name="SYN_ERR_TYPE" value="-5" /><enumerator name="SYN_ERR_RANGE" value="-6" /><enumerator name="SYN_ERR_OPTION" value="-7" /><enumerator name="SYN_ERR_VALUE" value="-8" /><enumerator name="SYN_ERR_SCHEMA" value="-9" /><enumerator name="SYN_ERR_SCENE" value="-10" /><enumerator name="SYN_ERR_LIMIT" value="-11" /><enumerator name="SYN_ERR_STATE" value="-12" /><enumerator name="SYN_ERR_HIERARCHY" value="-13" /><enumerator name="SYN_ERR_ACCESS" value="-14" /><enumerator name="SYN_ERR_AUTHORITY" value="-15" /><enumerator name="SYN_ERR_PERMISSION" value="-16" /><enumerator name="SYN_ERR_CONFLICT" value="-17" /><enumerator name="SYN_ERR_NETWORK" value="-18" /><enumerator name="SYN_ERR_TIMEOUT" value="-19" /><enumerator name="SYN_ERR_OUTCOME_UNKNOWN" value="-20" /><enumerator name="SYN_ERR_STORAGE" value="-21" /><enumerator name="SYN_ERR_PROTOCOL" value="-22" /><enumerator name="SYN_ERR_SCRIPT" value="-23" /><enumerator name="SYN_ERR_SYSTEM" value="-24" /><enumerator name="SYN_ERR_UNSUPPORTED" value="-25" /></enum-decl>
<type-decl name="unnamed-enum-underlying-type-32" is-anonymous="yes" size-in-bits="32" alignment-in-bits="32" id="type-id-19" />
<typedef-decl name="syn_system" type-id="type-id-6" id="type-id-281" />
<typedef-decl name="uint64_t" type-id="type-id-204" id="type-id-6" />
<typedef-decl name="__uint64_t" type-id="type-id-38" id="type-id-204" />
<type-decl name="unsigned long int" size-in-bits="64" id="type-id-38" />
<typedef-decl name="syn_world" type-id="type-id-167" id="type-id-231" />
<class-decl name="syn_world" is-struct="yes" id="type-id-167" is-declaration-only="yes" />
<type-decl name="double" size-in-bits="64" id="type-id-24" />
<pointer-type-def type-id="type-id-7" size-in-bits="64" id="type-id-10" />
<typedef-decl name="syn_ticket" type-id="type-id-6" id="type-id-7" />
<pointer-type-def type-id="type-id-326" size-in-bits="64" id="type-id-15" />
<typedef-decl name="uint32_t" type-id="type-id-325" id="type-id-2" />
<typedef-decl name="__uint32_t" type-id="type-id-150" id="type-id-325" />
<type-decl name="unsigned int" size-in-bits="32" id="type-id-150" />
<qualified-type-def type-id="type-id-36" const="yes" id="type-id-326" />
<type-decl name="char" size-in-bits="8" id="type-id-36" />
<pointer-type-def type-id="type-id-273" size-in-bits="64" id="type-id-274" />
<qualified-type-def type-id="type-id-272" const="yes" id="type-id-273" />
<typedef-decl name="syn_script_limits" type-id="type-id-271" id="type-id-272" />
<class-decl name="syn_script_limits" size-in-bits="288" is-struct="yes" id="type-id-271"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="call_ms" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="tick_ms" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="total_ms" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="memory_bytes" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="stack_bytes" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="call_depth" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="messages" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="creations" type-id="type-id-2" /></data-member></class-decl>
<typedef-decl name="syn_log_callback" type-id="type-id-215" id="type-id-127" />
<pointer-type-def type-id="type-id-31" size-in-bits="64" id="type-id-111" />
<type-decl name="void" id="type-id-31" />
<pointer-type-def type-id="type-id-269" size-in-bits="64" id="type-id-215" />
<function-type size-in-bits="64" id="type-id-269"><parameter type-id="type-id-111" /><parameter type-id="type-id-125" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-31" /></function-type>
<typedef-decl name="syn_log_level" type-id="type-id-51" id="type-id-125" />
<enum-decl name="syn_log_level" id="type-id-51"><underlying-type type-id="type-id-19" /><enumerator name="SYN_LOG_DEBUG" value="0" /><enumerator name="SYN_LOG_INFO" value="1" /><enumerator name="SYN_LOG_WARNING" value="2" /><enumerator name="SYN_LOG_ERROR" value="3" /><enumerator name="SYN_LOG_OFF" value="4" /></enum-decl>
<pointer-type-def type-id="type-id-95" size-in-bits="64" id="type-id-305" />
<typedef-decl name="syn_id" type-id="type-id-102" id="type-id-95" />
<class-decl name="syn_id" size-in-bits="128" is-struct="yes" id="type-id-102"><data-member layout-offset-in-bits="0"><var-decl name="high" type-id="type-id-6" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="low" type-id="type-id-6" /></data-member></class-decl>
<pointer-type-def type-id="type-id-232" size-in-bits="64" id="type-id-322" />
<typedef-decl name="syn_world_options" type-id="type-id-184" id="type-id-232" />
<class-decl name="syn_world_options" size-in-bits="64" is-struct="yes" id="type-id-184"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="max_events" type-id="type-id-2" /></data-member></class-decl>
<pointer-type-def type-id="type-id-125" size-in-bits="64" id="type-id-309" />
<pointer-type-def type-id="type-id-4" size-in-bits="64" id="type-id-307" />
<typedef-decl name="syn_text" type-id="type-id-324" id="type-id-4" />
<class-decl name="syn_text" size-in-bits="128" is-struct="yes" id="type-id-324"><data-member layout-offset-in-bits="0"><var-decl name="data" type-id="type-id-15" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="length" type-id="type-id-2" /></data-member></class-decl>
<pointer-type-def type-id="type-id-100" size-in-bits="64" id="type-id-308" />
<typedef-decl name="syn_event" type-id="type-id-92" id="type-id-100" />
<class-decl name="syn_event" size-in-bits="960" is-struct="yes" id="type-id-92"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="kind" type-id="type-id-93" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="origin" type-id="type-id-59" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="cause" type-id="type-id-60" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="entity" type-id="type-id-32" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="component" type-id="type-id-94" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="entity_id" type-id="type-id-95" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="type_id" type-id="type-id-34" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="server_time" type-id="type-id-24" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="key" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="544"><var-decl name="number" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="peer" type-id="type-id-22" /></data-member><data-member layout-offset-in-bits="608"><var-decl name="status" type-id="type-id-16" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="state" type-id="type-id-21" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="name" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="832"><var-decl name="text" type-id="type-id-4" /></data-member></class-decl>
<typedef-decl name="syn_event_kind" type-id="type-id-48" id="type-id-93" />
<typedef-decl name="syn_origin" type-id="type-id-52" id="type-id-59" />
<typedef-decl name="syn_cause" type-id="type-id-44" id="type-id-60" />
<typedef-decl name="syn_entity" type-id="type-id-6" id="type-id-32" />
<typedef-decl name="syn_component" type-id="type-id-6" id="type-id-94" />
<typedef-decl name="syn_type_id" type-id="type-id-6" id="type-id-34" />
<typedef-decl name="syn_peer" type-id="type-id-2" id="type-id-22" />
<typedef-decl name="syn_connection_state" type-id="type-id-45" id="type-id-21" />
<enum-decl name="syn_connection_state" id="type-id-45"><underlying-type type-id="type-id-19" /><enumerator name="SYN_CONNECTION_OFFLINE" value="0" /><enumerator name="SYN_CONNECTION_CONNECTING" value="1" /><enumerator name="SYN_CONNECTION_CONNECTED" value="2" /><enumerator name="SYN_CONNECTION_RECONNECTING" value="3" /><enumerator name="SYN_CONNECTION_CLOSED" value="4" /></enum-decl>
<enum-decl name="syn_cause" id="type-id-44"><underlying-type type-id="type-id-19" /><enumerator name="SYN_CAUSE_EDIT" value="0" /><enumerator name="SYN_CAUSE_SNAPSHOT" value="1" /><enumerator name="SYN_CAUSE_AUTHORITY" value="2" /></enum-decl>
<enum-decl name="syn_origin" id="type-id-52"><underlying-type type-id="type-id-19" /><enumerator name="SYN_ORIGIN_LOCAL" value="0" /><enumerator name="SYN_ORIGIN_SCRIPT" value="1" /><enumerator name="SYN_ORIGIN_PEER" value="2" /><enumerator name="SYN_ORIGIN_ROLLBACK" value="3" /></enum-decl>
<enum-decl name="syn_event_kind" id="type-id-48"><underlying-type type-id="type-id-19" /><enumerator name="SYN_EVENT_OVERFLOW" value="0" /><enumerator name="SYN_EVENT_ENTITY_CREATED" value="1" /><enumerator name="SYN_EVENT_ENTITY_DESTROYED" value="2" /><enumerator name="SYN_EVENT_PARENT_CHANGED" value="3" /><enumerator name="SYN_EVENT_NAME_CHANGED" value="4" /><enumerator name="SYN_EVENT_COMPONENT_ADDED" value="5" /><enumerator name="SYN_EVENT_COMPONENT_REMOVED" value="6" /><enumerator name="SYN_EVENT_PROPERTY_CHANGED" value="7" /><enumerator name="SYN_EVENT_MESSAGE" value="8" /><enumerator name="SYN_EVENT_ACTION" value="9" /><enumerator name="SYN_EVENT_AUTHORITY_GAINED" value="10" /><enumerator name="SYN_EVENT_AUTHORITY_LOST" value="11" /><enumerator name="SYN_EVENT_AUTHORITY_CHANGED" value="12" /><enumerator name="SYN_EVENT_PEER_JOINED" value="13" /><enumerator name="SYN_EVENT_PEER_LEFT" value="14" /><enumerator name="SYN_EVENT_REFUSED" value="15" /><enumerator name="SYN_EVENT_CONNECTION" value="16" /><enumerator name="SYN_EVENT_SCRIPT_ERROR" value="17" /></enum-decl>
<pointer-type-def type-id="type-id-3" size-in-bits="64" id="type-id-35" />
<type-decl name="bool" size-in-bits="8" id="type-id-3" />
<pointer-type-def type-id="type-id-272" size-in-bits="64" id="type-id-275" />
<pointer-type-def type-id="type-id-27" size-in-bits="64" id="type-id-30" />
<typedef-decl name="syn_peer_info" type-id="type-id-25" id="type-id-27" />
<class-decl name="syn_peer_info" size-in-bits="384" is-struct="yes" id="type-id-25"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="peer" type-id="type-id-22" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="role" type-id="type-id-23" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="connected" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="user" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="name" type-id="type-id-4" /></data-member></class-decl>
<typedef-decl name="syn_role" type-id="type-id-18" id="type-id-23" />
<enum-decl name="syn_role" id="type-id-18"><underlying-type type-id="type-id-19" /><enumerator name="SYN_ROLE_READ" value="0" /><enumerator name="SYN_ROLE_WRITE" value="1" /><enumerator name="SYN_ROLE_ADMIN" value="2" /></enum-decl>
<pointer-type-def type-id="type-id-300" size-in-bits="64" id="type-id-301" />
<qualified-type-def type-id="type-id-231" const="yes" id="type-id-300" />
<pointer-type-def type-id="type-id-32" size-in-bits="64" id="type-id-284" />
<pointer-type-def type-id="type-id-2" size-in-bits="64" id="type-id-63" />
<pointer-type-def type-id="type-id-26" size-in-bits="64" id="type-id-29" />
<typedef-decl name="syn_connection_info" type-id="type-id-20" id="type-id-26" />
<class-decl name="syn_connection_info" size-in-bits="384" is-struct="yes" id="type-id-20"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="state" type-id="type-id-21" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="peer" type-id="type-id-22" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="role" type-id="type-id-23" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="status" type-id="type-id-16" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="unsaved_bytes" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="server_time" type-id="type-id-24" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="reason" type-id="type-id-4" /></data-member></class-decl>
<pointer-type-def type-id="type-id-303" size-in-bits="64" id="type-id-304" />
<qualified-type-def type-id="type-id-95" const="yes" id="type-id-303" />
<pointer-type-def type-id="type-id-34" size-in-bits="64" id="type-id-321" />
<pointer-type-def type-id="type-id-211" size-in-bits="64" id="type-id-171" />
<pointer-type-def type-id="type-id-249" size-in-bits="64" id="type-id-250" />
<pointer-type-def type-id="type-id-14" size-in-bits="64" id="type-id-259" />
<qualified-type-def type-id="type-id-232" const="yes" id="type-id-249" />
<typedef-decl name="syn_engine" type-id="type-id-76" id="type-id-211" />
<class-decl name="syn_engine" is-struct="yes" id="type-id-76" is-declaration-only="yes" />
<pointer-type-def type-id="type-id-8" size-in-bits="64" id="type-id-9" />
<qualified-type-def type-id="type-id-5" const="yes" id="type-id-8" />
<typedef-decl name="syn_connect_options" type-id="type-id-1" id="type-id-5" />
<class-decl name="syn_connect_options" size-in-bits="512" is-struct="yes" id="type-id-1"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="send_rate" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="run_scripts" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="72"><var-decl name="headless" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="80"><var-decl name="reconnect" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="88"><var-decl name="dynamic_components" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="own_events" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="name" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="token" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="ca_file" type-id="type-id-4" /></data-member></class-decl>
<typedef-decl name="syn_value_type" type-id="type-id-53" id="type-id-72" />
<enum-decl name="syn_value_type" id="type-id-53"><underlying-type type-id="type-id-19" /><enumerator name="SYN_VALUE_NONE" value="0" /><enumerator name="SYN_VALUE_BOOL" value="1" /><enumerator name="SYN_VALUE_INT" value="2" /><enumerator name="SYN_VALUE_FLOAT" value="3" /><enumerator name="SYN_VALUE_STRING" value="4" /><enumerator name="SYN_VALUE_VEC2" value="5" /><enumerator name="SYN_VALUE_VEC3" value="6" /><enumerator name="SYN_VALUE_VEC4" value="7" /><enumerator name="SYN_VALUE_MAP" value="8" /></enum-decl>
<typedef-decl name="syn_system_callback" type-id="type-id-291" id="type-id-292" />
<pointer-type-def type-id="type-id-294" size-in-bits="64" id="type-id-291" />
<function-type size-in-bits="64" id="type-id-294"><parameter type-id="type-id-111" /><parameter type-id="type-id-14" /><parameter type-id="type-id-24" /><return type-id="type-id-16" /></function-type>
<typedef-decl name="int32_t" type-id="type-id-288" id="type-id-289" />
<typedef-decl name="__int32_t" type-id="type-id-287" id="type-id-288" />
<type-decl name="int" size-in-bits="32" id="type-id-287" />
<typedef-decl name="syn_placement" type-id="type-id-286" id="type-id-290" />
<enum-decl name="syn_placement" id="type-id-286"><underlying-type type-id="type-id-19" /><enumerator name="SYN_PLACE_BEFORE" value="0" /><enumerator name="SYN_PLACE_AFTER" value="1" /></enum-decl>
<pointer-type-def type-id="type-id-315" size-in-bits="64" id="type-id-316" />
<qualified-type-def type-id="type-id-54" const="yes" id="type-id-315" />
<type-decl name="float" size-in-bits="32" id="type-id-54" />
<pointer-type-def type-id="type-id-367" size-in-bits="64" id="type-id-320" />
<qualified-type-def type-id="type-id-136" const="yes" id="type-id-367" />
<typedef-decl name="syn_value" type-id="type-id-160" id="type-id-136" />
<class-decl name="syn_value" size-in-bits="192" is-struct="yes" id="type-id-160"><data-member layout-offset-in-bits="0"><var-decl name="type" type-id="type-id-72" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="count" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="as" type-id="type-id-161" /></data-member></class-decl>
<union-decl name="__anonymous_union__" size-in-bits="128" is-anonymous="yes" id="type-id-161"><data-member><var-decl name="boolean" type-id="type-id-3" /></data-member><data-member><var-decl name="integer" type-id="type-id-207" /></data-member><data-member><var-decl name="number" type-id="type-id-54" /></data-member><data-member><var-decl name="vector" type-id="type-id-55" /></data-member><data-member><var-decl name="text" type-id="type-id-4" /></data-member></union-decl>
<typedef-decl name="int64_t" type-id="type-id-201" id="type-id-207" />
<array-type-def dimensions="1" type-id="type-id-54" size-in-bits="128" id="type-id-55"><subrange length="4" type-id="type-id-38" id="type-id-56" /></array-type-def>
<typedef-decl name="__int64_t" type-id="type-id-57" id="type-id-201" />
<type-decl name="long int" size-in-bits="64" id="type-id-57" />
<pointer-type-def type-id="type-id-333" size-in-bits="64" id="type-id-297" />
<qualified-type-def type-id="type-id-88" const="yes" id="type-id-333" />
<typedef-decl name="uint8_t" type-id="type-id-206" id="type-id-88" />
<typedef-decl name="__uint8_t" type-id="type-id-205" id="type-id-206" />
<type-decl name="unsigned char" size-in-bits="8" id="type-id-205" />
<pointer-type-def type-id="type-id-339" size-in-bits="64" id="type-id-348" />
<typedef-decl name="syn_report" type-id="type-id-338" id="type-id-339" />
<class-decl name="syn_report" is-struct="yes" id="type-id-338" is-declaration-only="yes" />
<pointer-type-def type-id="type-id-364" size-in-bits="64" id="type-id-365" />
<pointer-type-def type-id="type-id-363" size-in-bits="64" id="type-id-362" />
<typedef-decl name="syn_diagnostic" type-id="type-id-360" id="type-id-363" />
<class-decl name="syn_diagnostic" size-in-bits="512" is-struct="yes" id="type-id-360"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="severity" type-id="type-id-361" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="line" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="column" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="file" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="path" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="message" type-id="type-id-4" /></data-member></class-decl>
<typedef-decl name="syn_severity" type-id="type-id-359" id="type-id-361" />
<enum-decl name="syn_severity" id="type-id-359"><underlying-type type-id="type-id-19" /><enumerator name="SYN_SEVERITY_WARNING" value="1" /><enumerator name="SYN_SEVERITY_ERROR" value="2" /></enum-decl>
<qualified-type-def type-id="type-id-339" const="yes" id="type-id-364" />
<pointer-type-def type-id="type-id-348" size-in-bits="64" id="type-id-366" />
<typedef-decl name="syn_query" type-id="type-id-6" id="type-id-276" />
<pointer-type-def type-id="type-id-94" size-in-bits="64" id="type-id-283" />
<pointer-type-def type-id="type-id-276" size-in-bits="64" id="type-id-285" />
<typedef-decl name="syn_query_order" type-id="type-id-278" id="type-id-280" />
<enum-decl name="syn_query_order" id="type-id-278"><underlying-type type-id="type-id-19" /><enumerator name="SYN_ORDER_STORAGE" value="0" /><enumerator name="SYN_ORDER_PARENTS_FIRST" value="1" /></enum-decl>
<typedef-decl name="syn_term" type-id="type-id-279" id="type-id-282" />
<enum-decl name="syn_term" id="type-id-279"><underlying-type type-id="type-id-19" /><enumerator name="SYN_TERM_READ" value="0" /><enumerator name="SYN_TERM_WRITE" value="1" /><enumerator name="SYN_TERM_OPTIONAL" value="2" /><enumerator name="SYN_TERM_WITHOUT" value="3" /><enumerator name="SYN_TERM_CHANGED" value="4" /></enum-decl>
<pointer-type-def type-id="type-id-54" size-in-bits="64" id="type-id-317" />
<pointer-type-def type-id="type-id-136" size-in-bits="64" id="type-id-319" />
<pointer-type-def type-id="type-id-207" size-in-bits="64" id="type-id-318" />
<pointer-type-def type-id="type-id-6" size-in-bits="64" id="type-id-62" />
<pointer-type-def type-id="type-id-187" size-in-bits="64" id="type-id-306" />
<typedef-decl name="syn_lifetime" type-id="type-id-50" id="type-id-187" />
<enum-decl name="syn_lifetime" id="type-id-50"><underlying-type type-id="type-id-19" /><enumerator name="SYN_LIFETIME_PERSISTENT" value="0" /><enumerator name="SYN_LIFETIME_SESSION" value="1" /><enumerator name="SYN_LIFETIME_LOCAL" value="2" /></enum-decl>
<pointer-type-def type-id="type-id-313" size-in-bits="64" id="type-id-314" />
<typedef-decl name="syn_pose" type-id="type-id-312" id="type-id-313" />
<class-decl name="syn_pose" size-in-bits="320" is-struct="yes" id="type-id-312"><data-member layout-offset-in-bits="0"><var-decl name="position" type-id="type-id-310" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="rotation" type-id="type-id-55" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="scale" type-id="type-id-310" /></data-member></class-decl>
<array-type-def dimensions="1" type-id="type-id-54" size-in-bits="96" id="type-id-310"><subrange length="3" type-id="type-id-38" id="type-id-311" /></array-type-def>
<pointer-type-def type-id="type-id-22" size-in-bits="64" id="type-id-33" />
<pointer-type-def type-id="type-id-342" size-in-bits="64" id="type-id-343" />
<qualified-type-def type-id="type-id-211" const="yes" id="type-id-342" />
<pointer-type-def type-id="type-id-337" size-in-bits="64" id="type-id-347" />
<typedef-decl name="syn_engine_options" type-id="type-id-336" id="type-id-337" />
<class-decl name="syn_engine_options" size-in-bits="64" is-struct="yes" id="type-id-336"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="skip_invalid" type-id="type-id-3" /></data-member></class-decl>
<pointer-type-def type-id="type-id-355" size-in-bits="64" id="type-id-358" />
<typedef-decl name="syn_type_info" type-id="type-id-352" id="type-id-355" />
<class-decl name="syn_type_info" size-in-bits="704" is-struct="yes" id="type-id-352"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="property_count" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="type_id" type-id="type-id-34" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="interface_count" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="is_interface" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="168"><var-decl name="scriptable" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="176"><var-decl name="replicate" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="184"><var-decl name="built_in" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="name" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="id" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="description" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="extras" type-id="type-id-4" /></data-member></class-decl>
<pointer-type-def type-id="type-id-354" size-in-bits="64" id="type-id-357" />
<typedef-decl name="syn_property_info" type-id="type-id-351" id="type-id-354" />
<class-decl name="syn_property_info" size-in-bits="1280" is-struct="yes" id="type-id-351"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="key" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="type" type-id="type-id-72" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="option_count" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="max_bytes" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="scriptable" type-id="type-id-3" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="default_value" type-id="type-id-136" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="minimum" type-id="type-id-136" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="maximum" type-id="type-id-136" /></data-member><data-member layout-offset-in-bits="768"><var-decl name="name" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="896"><var-decl name="description" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="1024"><var-decl name="format" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="1152"><var-decl name="extras" type-id="type-id-4" /></data-member></class-decl>
<pointer-type-def type-id="type-id-353" size-in-bits="64" id="type-id-356" />
<typedef-decl name="syn_option_info" type-id="type-id-350" id="type-id-353" />
<class-decl name="syn_option_info" size-in-bits="640" is-struct="yes" id="type-id-350"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="value" type-id="type-id-136" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="name" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="description" type-id="type-id-4" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="extras" type-id="type-id-4" /></data-member></class-decl>
<pointer-type-def type-id="type-id-340" size-in-bits="64" id="type-id-341" />
<pointer-type-def type-id="type-id-344" size-in-bits="64" id="type-id-345" />
<pointer-type-def type-id="type-id-171" size-in-bits="64" id="type-id-346" />
<qualified-type-def type-id="type-id-337" const="yes" id="type-id-344" />
<qualified-type-def type-id="type-id-332" const="yes" id="type-id-340" />
<typedef-decl name="syn_documents" type-id="type-id-11" id="type-id-332" />
<class-decl name="syn_documents" is-struct="yes" id="type-id-11" is-declaration-only="yes" />
<pointer-type-def type-id="type-id-332" size-in-bits="64" id="type-id-17" />
<pointer-type-def type-id="type-id-17" size-in-bits="64" id="type-id-335" />
<pointer-type-def type-id="type-id-5" size-in-bits="64" id="type-id-28" />
<pointer-type-def type-id="type-id-299" size-in-bits="64" id="type-id-302" />
<typedef-decl name="syn_component_info" type-id="type-id-298" id="type-id-299" />
<class-decl name="syn_component_info" size-in-bits="320" is-struct="yes" id="type-id-298"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="number" type-id="type-id-2" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="entity" type-id="type-id-32" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="type_id" type-id="type-id-34" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="name" type-id="type-id-4" /></data-member></class-decl>
<pointer-type-def type-id="type-id-111" size-in-bits="64" id="type-id-277" />
<pointer-type-def type-id="type-id-295" size-in-bits="64" id="type-id-296" />
<qualified-type-def type-id="type-id-94" const="yes" id="type-id-295" />
<pointer-type-def type-id="type-id-88" size-in-bits="64" id="type-id-66" />
<pointer-type-def type-id="type-id-248" size-in-bits="64" id="type-id-78" />
<qualified-type-def type-id="type-id-34" const="yes" id="type-id-248" />
<function-decl name="syn_authority_assign" size-in-bits="64" elf-symbol-id="syn_authority_assign"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-22" /><parameter type-id="type-id-10" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_authority_claim" size-in-bits="64" elf-symbol-id="syn_authority_claim"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-10" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_authority_get_holder" size-in-bits="64" elf-symbol-id="syn_authority_get_holder"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-33" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_authority_is_own" size-in-bits="64" elf-symbol-id="syn_authority_is_own"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-35" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_authority_release" size-in-bits="64" elf-symbol-id="syn_authority_release"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-10" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_authority_transfer" size-in-bits="64" elf-symbol-id="syn_authority_transfer"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-22" /><parameter type-id="type-id-10" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_bulk_create" size-in-bits="64" elf-symbol-id="syn_bulk_create"><parameter type-id="type-id-14" /><parameter type-id="type-id-2" /><parameter type-id="type-id-78" /><parameter type-id="type-id-2" /><parameter type-id="type-id-187" /><parameter type-id="type-id-284" /><parameter type-id="type-id-283" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_bulk_read" size-in-bits="64" elf-symbol-id="syn_bulk_read"><parameter type-id="type-id-14" /><parameter type-id="type-id-296" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-72" /><parameter type-id="type-id-66" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_bulk_write" size-in-bits="64" elf-symbol-id="syn_bulk_write"><parameter type-id="type-id-14" /><parameter type-id="type-id-296" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-72" /><parameter type-id="type-id-297" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_chunk_read" size-in-bits="64" elf-symbol-id="syn_chunk_read"><parameter type-id="type-id-14" /><parameter type-id="type-id-276" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-72" /><parameter type-id="type-id-277" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_chunk_write" size-in-bits="64" elf-symbol-id="syn_chunk_write"><parameter type-id="type-id-14" /><parameter type-id="type-id-276" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-72" /><parameter type-id="type-id-277" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_component_add" size-in-bits="64" elf-symbol-id="syn_component_add"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-283" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_component_ensure" size-in-bits="64" elf-symbol-id="syn_component_ensure"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-283" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_component_get_info" size-in-bits="64" elf-symbol-id="syn_component_get_info"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-302" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_component_is_alive" size-in-bits="64" elf-symbol-id="syn_component_is_alive"><parameter type-id="type-id-301" /><parameter type-id="type-id-94" /><return type-id="type-id-3" /></function-decl>
<function-decl name="syn_component_remove" size-in-bits="64" elf-symbol-id="syn_component_remove"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_connect_options_init" size-in-bits="64" elf-symbol-id="syn_connect_options_init"><parameter type-id="type-id-28" /><parameter type-id="type-id-2" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_documents_add" size-in-bits="64" elf-symbol-id="syn_documents_add"><parameter type-id="type-id-17" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-297" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_documents_add_file" size-in-bits="64" elf-symbol-id="syn_documents_add_file"><parameter type-id="type-id-17" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_documents_add_url" size-in-bits="64" elf-symbol-id="syn_documents_add_url"><parameter type-id="type-id-17" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-9" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_documents_create" size-in-bits="64" elf-symbol-id="syn_documents_create"><parameter type-id="type-id-335" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_documents_destroy" size-in-bits="64" elf-symbol-id="syn_documents_destroy"><parameter type-id="type-id-17" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_engine_create" size-in-bits="64" elf-symbol-id="syn_engine_create"><parameter type-id="type-id-341" /><parameter type-id="type-id-345" /><parameter type-id="type-id-348" /><parameter type-id="type-id-346" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_engine_destroy" size-in-bits="64" elf-symbol-id="syn_engine_destroy"><parameter type-id="type-id-171" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_engine_find_type" size-in-bits="64" elf-symbol-id="syn_engine_find_type"><parameter type-id="type-id-343" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-321" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_engine_get_interface_at" size-in-bits="64" elf-symbol-id="syn_engine_get_interface_at"><parameter type-id="type-id-343" /><parameter type-id="type-id-34" /><parameter type-id="type-id-2" /><parameter type-id="type-id-321" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_engine_get_option_at" size-in-bits="64" elf-symbol-id="syn_engine_get_option_at"><parameter type-id="type-id-343" /><parameter type-id="type-id-34" /><parameter type-id="type-id-2" /><parameter type-id="type-id-2" /><parameter type-id="type-id-356" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_engine_get_property_at" size-in-bits="64" elf-symbol-id="syn_engine_get_property_at"><parameter type-id="type-id-343" /><parameter type-id="type-id-34" /><parameter type-id="type-id-2" /><parameter type-id="type-id-357" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_engine_get_type" size-in-bits="64" elf-symbol-id="syn_engine_get_type"><parameter type-id="type-id-343" /><parameter type-id="type-id-34" /><parameter type-id="type-id-358" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_engine_get_type_at" size-in-bits="64" elf-symbol-id="syn_engine_get_type_at"><parameter type-id="type-id-343" /><parameter type-id="type-id-2" /><parameter type-id="type-id-321" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_engine_get_type_count" size-in-bits="64" elf-symbol-id="syn_engine_get_type_count"><parameter type-id="type-id-343" /><return type-id="type-id-2" /></function-decl>
<function-decl name="syn_engine_options_init" size-in-bits="64" elf-symbol-id="syn_engine_options_init"><parameter type-id="type-id-347" /><parameter type-id="type-id-2" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_engine_to_json" size-in-bits="64" elf-symbol-id="syn_engine_to_json"><parameter type-id="type-id-343" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_clone" size-in-bits="64" elf-symbol-id="syn_entity_clone"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_create" size-in-bits="64" elf-symbol-id="syn_entity_create"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-32" /><parameter type-id="type-id-187" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_destroy" size-in-bits="64" elf-symbol-id="syn_entity_destroy"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_ensure" size-in-bits="64" elf-symbol-id="syn_entity_ensure"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-32" /><parameter type-id="type-id-187" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_find_property" size-in-bits="64" elf-symbol-id="syn_entity_find_property"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-283" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_children" size-in-bits="64" elf-symbol-id="syn_entity_get_children"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-284" /><parameter type-id="type-id-2" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_component" size-in-bits="64" elf-symbol-id="syn_entity_get_component"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-283" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_components" size-in-bits="64" elf-symbol-id="syn_entity_get_components"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-34" /><parameter type-id="type-id-283" /><parameter type-id="type-id-2" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_creator" size-in-bits="64" elf-symbol-id="syn_entity_get_creator"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-33" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_global_pose" size-in-bits="64" elf-symbol-id="syn_entity_get_global_pose"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-314" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_id" size-in-bits="64" elf-symbol-id="syn_entity_get_id"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-305" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_lifetime" size-in-bits="64" elf-symbol-id="syn_entity_get_lifetime"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-306" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_name" size-in-bits="64" elf-symbol-id="syn_entity_get_name"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_get_parent" size-in-bits="64" elf-symbol-id="syn_entity_get_parent"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_is_alive" size-in-bits="64" elf-symbol-id="syn_entity_is_alive"><parameter type-id="type-id-301" /><parameter type-id="type-id-32" /><return type-id="type-id-3" /></function-decl>
<function-decl name="syn_entity_move" size-in-bits="64" elf-symbol-id="syn_entity_move"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_set_name" size-in-bits="64" elf-symbol-id="syn_entity_set_name"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_entity_set_parent" size-in-bits="64" elf-symbol-id="syn_entity_set_parent"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-32" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_event_kind_name" size-in-bits="64" elf-symbol-id="syn_event_kind_name"><parameter type-id="type-id-93" /><parameter type-id="type-id-307" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_find_property" size-in-bits="64" elf-symbol-id="syn_find_property"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_bool" size-in-bits="64" elf-symbol-id="syn_get_bool"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-35" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_float" size-in-bits="64" elf-symbol-id="syn_get_float"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-317" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_generation" size-in-bits="64" elf-symbol-id="syn_get_generation"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-62" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_int" size-in-bits="64" elf-symbol-id="syn_get_int"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-318" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_map" size-in-bits="64" elf-symbol-id="syn_get_map"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-319" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_property" size-in-bits="64" elf-symbol-id="syn_get_property"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-319" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_string" size-in-bits="64" elf-symbol-id="syn_get_string"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_get_vector" size-in-bits="64" elf-symbol-id="syn_get_vector"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-317" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_has_changed" size-in-bits="64" elf-symbol-id="syn_has_changed"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-35" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_invoke_action" size-in-bits="64" elf-symbol-id="syn_invoke_action"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_map_next" size-in-bits="64" elf-symbol-id="syn_map_next"><parameter type-id="type-id-320" /><parameter type-id="type-id-63" /><parameter type-id="type-id-307" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_post_message" size-in-bits="64" elf-symbol-id="syn_post_message"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-22" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_query_add_term" size-in-bits="64" elf-symbol-id="syn_query_add_term"><parameter type-id="type-id-14" /><parameter type-id="type-id-276" /><parameter type-id="type-id-282" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_query_create" size-in-bits="64" elf-symbol-id="syn_query_create"><parameter type-id="type-id-14" /><parameter type-id="type-id-281" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-280" /><parameter type-id="type-id-285" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_query_destroy" size-in-bits="64" elf-symbol-id="syn_query_destroy"><parameter type-id="type-id-14" /><parameter type-id="type-id-276" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_query_find" size-in-bits="64" elf-symbol-id="syn_query_find"><parameter type-id="type-id-14" /><parameter type-id="type-id-281" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-285" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_query_get_components" size-in-bits="64" elf-symbol-id="syn_query_get_components"><parameter type-id="type-id-14" /><parameter type-id="type-id-276" /><parameter type-id="type-id-2" /><parameter type-id="type-id-283" /><parameter type-id="type-id-2" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_query_get_entities" size-in-bits="64" elf-symbol-id="syn_query_get_entities"><parameter type-id="type-id-14" /><parameter type-id="type-id-276" /><parameter type-id="type-id-284" /><parameter type-id="type-id-2" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_query_next_chunk" size-in-bits="64" elf-symbol-id="syn_query_next_chunk"><parameter type-id="type-id-14" /><parameter type-id="type-id-276" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_report_create" size-in-bits="64" elf-symbol-id="syn_report_create"><parameter type-id="type-id-366" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_report_destroy" size-in-bits="64" elf-symbol-id="syn_report_destroy"><parameter type-id="type-id-348" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_report_get_count" size-in-bits="64" elf-symbol-id="syn_report_get_count"><parameter type-id="type-id-365" /><return type-id="type-id-2" /></function-decl>
<function-decl name="syn_report_get_diagnostic_at" size-in-bits="64" elf-symbol-id="syn_report_get_diagnostic_at"><parameter type-id="type-id-365" /><parameter type-id="type-id-2" /><parameter type-id="type-id-362" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_report_get_text" size-in-bits="64" elf-symbol-id="syn_report_get_text"><parameter type-id="type-id-348" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_scene_instantiate" size-in-bits="64" elf-symbol-id="syn_scene_instantiate"><parameter type-id="type-id-14" /><parameter type-id="type-id-297" /><parameter type-id="type-id-2" /><parameter type-id="type-id-32" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_scene_load" size-in-bits="64" elf-symbol-id="syn_scene_load"><parameter type-id="type-id-14" /><parameter type-id="type-id-297" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_scene_save" size-in-bits="64" elf-symbol-id="syn_scene_save"><parameter type-id="type-id-14" /><parameter type-id="type-id-32" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_bool" size-in-bits="64" elf-symbol-id="syn_set_bool"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-3" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_float" size-in-bits="64" elf-symbol-id="syn_set_float"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-54" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_int" size-in-bits="64" elf-symbol-id="syn_set_int"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-207" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_map" size-in-bits="64" elf-symbol-id="syn_set_map"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_number" size-in-bits="64" elf-symbol-id="syn_set_number"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-24" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_property" size-in-bits="64" elf-symbol-id="syn_set_property"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-320" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_string" size-in-bits="64" elf-symbol-id="syn_set_string"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_set_vector" size-in-bits="64" elf-symbol-id="syn_set_vector"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><parameter type-id="type-id-316" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_stage_insert" size-in-bits="64" elf-symbol-id="syn_stage_insert"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-290" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_status_name" size-in-bits="64" elf-symbol-id="syn_status_name"><parameter type-id="type-id-16" /><parameter type-id="type-id-307" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_system_add" size-in-bits="64" elf-symbol-id="syn_system_add"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-289" /><parameter type-id="type-id-293" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_system_remove" size-in-bits="64" elf-symbol-id="syn_system_remove"><parameter type-id="type-id-14" /><parameter type-id="type-id-281" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_system_set_callback" size-in-bits="64" elf-symbol-id="syn_system_set_callback"><parameter type-id="type-id-14" /><parameter type-id="type-id-281" /><parameter type-id="type-id-292" /><parameter type-id="type-id-111" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_system_set_enabled" size-in-bits="64" elf-symbol-id="syn_system_set_enabled"><parameter type-id="type-id-14" /><parameter type-id="type-id-281" /><parameter type-id="type-id-3" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_ticket_check" size-in-bits="64" elf-symbol-id="syn_ticket_check"><parameter type-id="type-id-14" /><parameter type-id="type-id-7" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_ticket_discard" size-in-bits="64" elf-symbol-id="syn_ticket_discard"><parameter type-id="type-id-14" /><parameter type-id="type-id-7" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_ticket_wait" size-in-bits="64" elf-symbol-id="syn_ticket_wait"><parameter type-id="type-id-14" /><parameter type-id="type-id-7" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_touch" size-in-bits="64" elf-symbol-id="syn_touch"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_touch_transient" size-in-bits="64" elf-symbol-id="syn_touch_transient"><parameter type-id="type-id-14" /><parameter type-id="type-id-94" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_transaction_abort" size-in-bits="64" elf-symbol-id="syn_transaction_abort"><parameter type-id="type-id-14" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_transaction_begin" size-in-bits="64" elf-symbol-id="syn_transaction_begin"><parameter type-id="type-id-14" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_transaction_commit" size-in-bits="64" elf-symbol-id="syn_transaction_commit"><parameter type-id="type-id-14" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_value_type_name" size-in-bits="64" elf-symbol-id="syn_value_type_name"><parameter type-id="type-id-72" /><parameter type-id="type-id-307" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_version" size-in-bits="64" elf-symbol-id="syn_version"><parameter type-id="type-id-307" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_world_connect" size-in-bits="64" elf-symbol-id="syn_world_connect"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-9" /><parameter type-id="type-id-10" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_create" size-in-bits="64" elf-symbol-id="syn_world_create"><parameter type-id="type-id-171" /><parameter type-id="type-id-250" /><parameter type-id="type-id-259" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_destroy" size-in-bits="64" elf-symbol-id="syn_world_destroy"><parameter type-id="type-id-14" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_disconnect" size-in-bits="64" elf-symbol-id="syn_world_disconnect"><parameter type-id="type-id-14" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_find_entity" size-in-bits="64" elf-symbol-id="syn_world_find_entity"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_find_entity_by_id" size-in-bits="64" elf-symbol-id="syn_world_find_entity_by_id"><parameter type-id="type-id-14" /><parameter type-id="type-id-304" /><parameter type-id="type-id-284" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_find_type" size-in-bits="64" elf-symbol-id="syn_world_find_type"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-321" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_flush" size-in-bits="64" elf-symbol-id="syn_world_flush"><parameter type-id="type-id-14" /><parameter type-id="type-id-10" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_format_id" size-in-bits="64" elf-symbol-id="syn_world_format_id"><parameter type-id="type-id-14" /><parameter type-id="type-id-304" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_get_connection" size-in-bits="64" elf-symbol-id="syn_world_get_connection"><parameter type-id="type-id-14" /><parameter type-id="type-id-29" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_get_entities" size-in-bits="64" elf-symbol-id="syn_world_get_entities"><parameter type-id="type-id-14" /><parameter type-id="type-id-284" /><parameter type-id="type-id-2" /><parameter type-id="type-id-63" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_get_error" size-in-bits="64" elf-symbol-id="syn_world_get_error"><parameter type-id="type-id-301" /><parameter type-id="type-id-307" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_world_get_peer_at" size-in-bits="64" elf-symbol-id="syn_world_get_peer_at"><parameter type-id="type-id-14" /><parameter type-id="type-id-2" /><parameter type-id="type-id-30" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_get_script_limits" size-in-bits="64" elf-symbol-id="syn_world_get_script_limits"><parameter type-id="type-id-14" /><parameter type-id="type-id-275" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_keep_log" size-in-bits="64" elf-symbol-id="syn_world_keep_log"><parameter type-id="type-id-14" /><parameter type-id="type-id-125" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_needs_tick" size-in-bits="64" elf-symbol-id="syn_world_needs_tick"><parameter type-id="type-id-14" /><parameter type-id="type-id-35" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_next_event" size-in-bits="64" elf-symbol-id="syn_world_next_event"><parameter type-id="type-id-14" /><parameter type-id="type-id-308" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_next_log" size-in-bits="64" elf-symbol-id="syn_world_next_log"><parameter type-id="type-id-14" /><parameter type-id="type-id-309" /><parameter type-id="type-id-307" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_options_init" size-in-bits="64" elf-symbol-id="syn_world_options_init"><parameter type-id="type-id-322" /><parameter type-id="type-id-2" /><return type-id="type-id-31" /></function-decl>
<function-decl name="syn_world_parse_id" size-in-bits="64" elf-symbol-id="syn_world_parse_id"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><parameter type-id="type-id-305" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_poll" size-in-bits="64" elf-symbol-id="syn_world_poll"><parameter type-id="type-id-14" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_request_tick" size-in-bits="64" elf-symbol-id="syn_world_request_tick"><parameter type-id="type-id-14" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_set_event_mask" size-in-bits="64" elf-symbol-id="syn_world_set_event_mask"><parameter type-id="type-id-14" /><parameter type-id="type-id-6" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_set_log_callback" size-in-bits="64" elf-symbol-id="syn_world_set_log_callback"><parameter type-id="type-id-14" /><parameter type-id="type-id-127" /><parameter type-id="type-id-111" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_set_script_limits" size-in-bits="64" elf-symbol-id="syn_world_set_script_limits"><parameter type-id="type-id-14" /><parameter type-id="type-id-274" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_set_token" size-in-bits="64" elf-symbol-id="syn_world_set_token"><parameter type-id="type-id-14" /><parameter type-id="type-id-15" /><parameter type-id="type-id-2" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_sync" size-in-bits="64" elf-symbol-id="syn_world_sync"><parameter type-id="type-id-14" /><parameter type-id="type-id-10" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_tick" size-in-bits="64" elf-symbol-id="syn_world_tick"><parameter type-id="type-id-14" /><parameter type-id="type-id-24" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_tick_begin" size-in-bits="64" elf-symbol-id="syn_world_tick_begin"><parameter type-id="type-id-14" /><parameter type-id="type-id-24" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_tick_end" size-in-bits="64" elf-symbol-id="syn_world_tick_end"><parameter type-id="type-id-14" /><return type-id="type-id-16" /></function-decl>
<function-decl name="syn_world_tick_next" size-in-bits="64" elf-symbol-id="syn_world_tick_next"><parameter type-id="type-id-14" /><parameter type-id="type-id-293" /><return type-id="type-id-16" /></function-decl>
</abi-instr></abi-corpus>
