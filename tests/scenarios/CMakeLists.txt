# The C runner. Each binding's runner is with that binding's tests.
syn_add_test_program(scenarios_test c/main.c c/operations.c c/steps.c c/values.c)

file(GLOB files CONFIGURE_DEPENDS *.json)
if(NOT SYN_WITH_SCRIPTS)
  list(FILTER files EXCLUDE REGEX "/scripts\\.json$")
endif()
syn_add_test(c.scenarios COMMAND scenarios_test ${files})
