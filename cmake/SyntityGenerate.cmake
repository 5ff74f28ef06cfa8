# syntity_generate(<target> SCHEMAS <file>... [LANGUAGE <language>] [NAME <name>]
#                  [NAMESPACE <name>] [OUTPUT_DIRECTORY <folder>])
#
# Runs `syntity gen` before the target is built, and again when a schema changes. The language is c
# unless given, and the header's folder then joins the target's include path. NAME and NAMESPACE are
# as for the command.
#
# The program is SYNTITY_PROGRAM if that is set, as it must be to cross-compile with no syntity on
# PATH; else the target syntity::program; else the one on PATH.
function(syntity_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LANGUAGE;NAME;NAMESPACE;OUTPUT_DIRECTORY" "SCHEMAS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SCHEMAS)
    message(FATAL_ERROR "Write syntity_generate(${target} SCHEMAS <file>...), then any of "
      "LANGUAGE, NAME, NAMESPACE and OUTPUT_DIRECTORY.")
  endif()
  if(NOT arg_LANGUAGE)
    set(arg_LANGUAGE c)
  endif()

  if(NOT SYNTITY_PROGRAM AND TARGET syntity::program AND NOT CMAKE_CROSSCOMPILING)
    set(program "$<TARGET_FILE:syntity::program>")
  else()
    find_program(SYNTITY_PROGRAM syntity NO_CMAKE_FIND_ROOT_PATH)
    if(NOT SYNTITY_PROGRAM)
      message(FATAL_ERROR "syntity_generate needs the syntity program. Put it on PATH, set "
        "SYNTITY_PROGRAM to it, or turn SYN_BUILD_PROGRAM on before add_subdirectory.")
    endif()
    set(program "${SYNTITY_PROGRAM}")
  endif()

  set(languages c csharp python typescript script c-guest rust-guest)
  set(names components Components components components scripts components components)
  set(extensions .h .cs .py .ts .d.ts .h .rs)
  list(FIND languages "${arg_LANGUAGE}" index)
  if(index EQUAL -1)
    list(JOIN languages ", " languages)
    message(FATAL_ERROR "syntity_generate: LANGUAGE is one of ${languages}, not ${arg_LANGUAGE}.")
  endif()
  list(GET extensions ${index} extension)
  if(NOT arg_NAME)
    list(GET names ${index} arg_NAME)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "syntity_generated/${target}")
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(output "${folder}/${arg_NAME}${extension}")

  set(flags --lang ${arg_LANGUAGE} --out "${folder}" --name ${arg_NAME})
  if(arg_NAMESPACE)
    list(APPEND flags --namespace ${arg_NAMESPACE})
  endif()
  set(schemas)
  foreach(schema IN LISTS arg_SCHEMAS)
    get_filename_component(schema "${schema}" ABSOLUTE)
    list(APPEND schemas "${schema}")
  endforeach()

  add_custom_command(OUTPUT "${output}"
    COMMAND "${program}" gen ${flags} ${schemas}
    # The program leaves a file that is up to date as old as it was.
    COMMAND "${CMAKE_COMMAND}" -E touch_nocreate "${output}"
    DEPENDS ${schemas} "${program}"
    VERBATIM)
  # A target of its own serves whichever folder the caller's target was made in.
  set(step "${target}_syntity_${arg_LANGUAGE}_${arg_NAME}")
  add_custom_target(${step} DEPENDS "${output}")
  add_dependencies(${target} ${step})

  get_target_property(kind ${target} TYPE)
  if(extension STREQUAL ".h" AND kind STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  elseif(extension STREQUAL ".h" AND NOT kind STREQUAL "UTILITY")
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endif()
endfunction()
