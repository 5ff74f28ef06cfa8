# The script compiler, which is JavaScript that Node bundles from the packages that npm installs.
# Sets, in the including folder:
#   syn_compiler_folder     where it is built, or empty. All builds of a checkout share that folder.
#   syn_embedded_compiler   the file that goes into the library, or empty
set(syn_compiler_folder "")
set(syn_embedded_compiler "")

find_program(SYN_NODE node NO_CMAKE_FIND_ROOT_PATH)
if(SYN_NODE AND EXISTS "${PROJECT_SOURCE_DIR}/node_modules/@babel/preset-env"
    AND EXISTS "${PROJECT_SOURCE_DIR}/compiler/build.js")
  set(syn_compiler_folder "${PROJECT_SOURCE_DIR}/build/compiler")
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/compiler/*js")
  add_custom_command(
    OUTPUT "${syn_compiler_folder}/script-compiler.es5.js" "${syn_compiler_folder}/script-compiler.js"
    COMMAND "${SYN_NODE}" "${PROJECT_SOURCE_DIR}/compiler/build.js" "${syn_compiler_folder}"
    DEPENDS ${inputs} "${PROJECT_SOURCE_DIR}/package-lock.json"
    COMMENT "Bundling the script compiler"
    VERBATIM)
  add_custom_target(syntity_script_compiler DEPENDS "${syn_compiler_folder}/script-compiler.es5.js")
endif()

# The npm package has its host run the compiler, and so embeds none.
if(SYN_WITH_COMPILER AND NOT "javascript" IN_LIST SYN_BINDINGS)
  if(SYN_SCRIPT_COMPILER)
    set(syn_embedded_compiler "${SYN_SCRIPT_COMPILER}")
  elseif(syn_compiler_folder)
    set(syn_embedded_compiler "${syn_compiler_folder}/script-compiler.es5.js")
  else()
    set(level WARNING)
    if(SYN_WARNINGS_AS_ERRORS)
      set(level FATAL_ERROR)
    endif()
    message(${level} "Leaving out the script compiler, so this build can compile no script. To have "
      "it, run `npm ci` in ${PROJECT_SOURCE_DIR}, or set SYN_SCRIPT_COMPILER to the "
      "share/syntity/script-compiler.es5.js of the C package. SYN_WITH_COMPILER=OFF silences this.")
  endif()
endif()

# Leaves one way to compile in the list of the library's sources.
function(syn_choose_script_compiler list)
  list(FILTER ${list} EXCLUDE REGEX "^src/script/(compiler_.*|compiled_cache)\\.c$")
  if(syn_embedded_compiler)
    list(APPEND ${list} src/script/compiler_duktape.c src/script/compiled_cache.c)
  elseif(SYN_WITH_COMPILER AND "javascript" IN_LIST SYN_BINDINGS)
    list(APPEND ${list} src/script/compiler_hosted.c)
  else()
    list(APPEND ${list} src/script/compiler_duktape.c)
  endif()
  set(${list} "${${list}}" PARENT_SCOPE)
endfunction()

function(syn_embed_script_sources target)
  if(syn_embedded_compiler)
    syn_embed_file(${target} syn_script_compiler "${syn_embedded_compiler}")
    if(NOT SYN_SCRIPT_COMPILER)
      add_dependencies(${target} syntity_script_compiler)
    endif()
  endif()
  if(SYN_WITH_COMPILER AND "javascript" IN_LIST SYN_BINDINGS)
    # Unity's WebGL source is this build's, but has no package to run the compiler for it.
    add_library(syntity_webgl_compiler OBJECT EXCLUDE_FROM_ALL
      src/script/compiler_duktape.c src/script/compiled_cache.c)
    target_link_libraries(syntity_webgl_compiler PRIVATE syn_private_headers)
    target_compile_definitions(syntity_webgl_compiler PRIVATE SYN_WITH_COMPILER=1)
    syn_embed_file(syntity_webgl_compiler syn_script_compiler
      "${syn_compiler_folder}/script-compiler.es5.js")
    add_dependencies(syntity_webgl_compiler syntity_script_compiler)
  else()
    set_property(SOURCE src/script/compiler_duktape.c APPEND PROPERTY
      COMPILE_DEFINITIONS SYN_WITH_COMPILER=$<BOOL:${syn_embedded_compiler}>)
  endif()
  if(SYN_WITH_SCRIPTS)
    # A browser downloads this, and each script that needs it parses it.
    set(original "${CMAKE_CURRENT_SOURCE_DIR}/src/script/built_ins.js")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
    file(READ "${original}" text)
    string(REGEX REPLACE "\n *// [^\n]*" "" text "\n${text}")
    string(REGEX REPLACE "\n[\n ]+" "\n" text "${text}")
    file(CONFIGURE OUTPUT built_ins.js CONTENT "@text@" @ONLY NEWLINE_STYLE LF)
    syn_embed_file(${target} syn_built_ins_js "${CMAKE_CURRENT_BINARY_DIR}/built_ins.js")
  endif()
endfunction()
