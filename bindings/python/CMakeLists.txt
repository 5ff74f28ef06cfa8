# The package `syntity`, built into <build>/python: the Python source, and the extension module
# syntity._native, which holds the generated wrapper, native/ and the whole library.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(SWIG 4.1 REQUIRED COMPONENTS python)

set(package "${PROJECT_BINARY_DIR}/python/syntity")
set(swig_folder "${PROJECT_SOURCE_DIR}/generator/swig")
set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/syntity_wrap.c")

file(GLOB interface CONFIGURE_DEPENDS
  "${swig_folder}/*.i" "${swig_folder}/python/*.i" "${PROJECT_SOURCE_DIR}/capi/include/syntity/*.h")
add_custom_command(OUTPUT "${wrapper}"
  COMMAND "${CMAKE_COMMAND}" -E env "SWIG_LIB=${SWIG_DIR}"
    "${SWIG_EXECUTABLE}" -python -noproxy -module _native -interface _native -Werror
    "-I${swig_folder}/python" "-I${PROJECT_SOURCE_DIR}/capi/include"
    -o "${wrapper}" "${swig_folder}/syntity.i"
  DEPENDS ${interface}
  COMMENT "Generating the Python wrapper"
  VERBATIM)

# Before 4.2, SWIG's own runtime reaches past the limited API, so the module serves one Python only.
# So does one whose wheel pip will not tag abi3, as for a free-threaded Python.
set(limited_api Py_LIMITED_API=0x030A0000)
if(SKBUILD AND NOT SKBUILD_SABI_COMPONENT)
  set(limited_api "")
elseif(SKBUILD AND SWIG_VERSION VERSION_LESS 4.2)
  message(FATAL_ERROR "${SWIG_EXECUTABLE} is SWIG ${SWIG_VERSION}, and an abi3 wheel needs a newer "
    "one. Run 'pip install swig', or give pip '-C wheel.py-api=' to build for this Python alone.")
endif()

file(GLOB support CONFIGURE_DEPENDS native/*.c)
add_library(syntity_python_support OBJECT ${support})
target_include_directories(syntity_python_support PUBLIC native)
target_compile_definitions(syntity_python_support PRIVATE ${limited_api})
target_link_libraries(syntity_python_support PUBLIC syntity::static Python3::Module)
syn_strict_warnings(syntity_python_support)

if(SWIG_VERSION VERSION_LESS 4.2 OR NOT limited_api)
  Python3_add_library(syntity_python MODULE WITH_SOABI "${wrapper}")
else()
  Python3_add_library(syntity_python MODULE "${wrapper}")
  target_compile_definitions(syntity_python PRIVATE ${limited_api})
  if(NOT WIN32)
    set_target_properties(syntity_python PROPERTIES SUFFIX .abi3.so)
  endif()
endif()
target_link_libraries(syntity_python PRIVATE syntity_python_support)
# The generator expression keeps a multi-configuration build from adding a folder.
set_target_properties(syntity_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
if(LINUX)
  # Calls into the library stay direct, and no other copy of it in the process can take them.
  target_link_options(syntity_python PRIVATE "LINKER:--exclude-libs,ALL")
endif()
if(SKBUILD)
  # pyproject.toml adds the Python source.
  install(TARGETS syntity_python LIBRARY DESTINATION . COMPONENT python)
else()
  syn_put_wasmtime_beside("${package}/lib/syntity")
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/syntity"
  syntity/*.py syntity/gltf/*.py syntity/*.pyi syntity/py.typed)
foreach(module IN LISTS modules)
  add_custom_command(OUTPUT "${package}/${module}"
    COMMAND "${CMAKE_COMMAND}" -E copy
      "${CMAKE_CURRENT_SOURCE_DIR}/syntity/${module}" "${package}/${module}"
    DEPENDS "syntity/${module}"
    COMMENT "Copying syntity/${module}"
    VERBATIM)
endforeach()
# The types that syntity.gltf gives a world.
foreach(schema IN ITEMS schemas/spatial.json schemas/gltf.json)
  configure_file("${PROJECT_SOURCE_DIR}/${schema}" "${package}/${schema}" COPYONLY)
  if(SKBUILD)
    install(FILES "${package}/${schema}" DESTINATION schemas COMPONENT python)
  endif()
endforeach()
list(TRANSFORM modules PREPEND "${package}/")
add_custom_target(syntity_python_modules DEPENDS ${modules})
add_dependencies(syntity_python syntity_python_modules)
