set(assembly "${PROJECT_BINARY_DIR}/csharp/tests/Syntity.Tests.dll")
syn_add_dotnet_project(syntity_csharp_tests "${CMAKE_CURRENT_SOURCE_DIR}" "${assembly}"
  DEPENDS syntity_csharp "${PROJECT_BINARY_DIR}/csharp/Syntity.dll")

set(run "${SYN_DOTNET}" test "${assembly}" --nologo
  --results-directory "${CMAKE_CURRENT_BINARY_DIR}/results")
set(fail_if_empty -- RunConfiguration.TreatNoTestsAsError=true)
syn_add_test(csharp.offline COMMAND ${run} --filter Needs!=Server ${fail_if_empty})
if(SYN_BUILD_SERVER AND SYN_BUILD_SAMPLES)
  syn_add_test(csharp.server COMMAND ${run} --filter Needs=Server ${fail_if_empty})
endif()
