if(TARGET syntity_cli)
  syn_add_test(cli.schemas COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/schemas.sh")
endif()
