if(NOT TARGET syntity_unity OR NOT SYN_BUILD_SERVER)
  return()
endif()

# The suite refers to the projects of the double, the Unity layer, its editor and its sample.
set(binding "${PROJECT_SOURCE_DIR}/bindings/csharp")
file(GLOB_RECURSE referenced CONFIGURE_DEPENDS
  double/*.cs* "${binding}/Runtime/Unity/*.cs*" "${binding}/Editor/*.cs*" "${binding}/Samples~/*.cs*")
file(GLOB shared ../csharp/Support/*.cs ../csharp/Xunit.props)

set(assembly "${PROJECT_BINARY_DIR}/csharp/unity/Syntity.Unity.Tests.dll")
syn_add_dotnet_project(syntity_unity_tests "${CMAKE_CURRENT_SOURCE_DIR}/suite" "${assembly}"
  DEPENDS syntity_csharp "${PROJECT_BINARY_DIR}/csharp/Syntity.dll" "${binding}/Unity.props"
    ${referenced} ${shared})
add_dependencies(syntity_unity_tests syntity_unity)

function(add_unity_test name filter)
  syn_add_test(${name} COMMAND "${SYN_DOTNET}" test "${assembly}" --nologo --filter "${filter}"
    --results-directory "${CMAKE_CURRENT_BINARY_DIR}/results"
    -- RunConfiguration.TreatNoTestsAsError=true)
endfunction()

add_unity_test(csharp.unity "FullyQualifiedName!~WebRoomTests")

# This one also needs the JavaScript package, from the wasm preset.
find_program(SYN_NODE node)
if(SYN_NODE)
  add_unity_test(csharp.unity.web "FullyQualifiedName~WebRoomTests")
  set_tests_properties(csharp.unity.web PROPERTIES ENVIRONMENT "SYNTITY_NODE=${SYN_NODE}")
endif()
