cmake_minimum_required(VERSION 3.25)

# The version is written once, where C users read it.
file(STRINGS capi/include/syntity/base.h version_line REGEX "^#define SYN_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(Syntity VERSION ${version} LANGUAGES C)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/packaging/cmake")
include(SynOptions)
include(SynCompiler)
include(SynDependencies)
include(SynEmbed)

# Adds those of the folders that have something to build.
function(syn_add_folders)
  foreach(folder IN LISTS ARGN)
    file(GLOB list_file CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    if(list_file)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# Makes the target syntity_product, of what the folders added so far build by default.
function(syn_add_product_target)
  add_custom_target(syntity_product)
  get_directory_property(folders SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
      if(NOT excluded)
        add_dependencies(syntity_product ${target})
      endif()
    endforeach()
  endforeach()
endfunction()

if(SYN_BUILD_TESTS OR SYN_BUILD_FUZZERS)
  enable_testing()
  include(SynTesting)
endif()

add_subdirectory(capi)
if(SYN_BUILD_SERVER)
  syn_add_folders(server)
endif()
if(SYN_BUILD_PROGRAM)
  syn_add_folders(generator/typed cli)
endif()
foreach(language IN LISTS SYN_BINDINGS)
  syn_add_folders(bindings/${language})
endforeach()
if(SYN_BUILD_SAMPLES)
  syn_add_folders(samples/c)
endif()

# What users run: everything above, so that a first demo need not wait for the tests to compile.
syn_add_product_target()

if(SYN_BUILD_TESTS OR SYN_BUILD_FUZZERS)
  add_subdirectory(tests)
endif()
