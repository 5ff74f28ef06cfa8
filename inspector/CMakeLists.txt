# The inspector's page, bundled with the JavaScript package. This is part of the wasm build, and a
# native build embeds the result when SYN_INSPECTOR_DIR names this folder.
set(folder "${PROJECT_BINARY_DIR}/inspector")
set(package "${PROJECT_SOURCE_DIR}/bindings/javascript/dist")
find_program(SYN_ESBUILD esbuild REQUIRED
  PATHS "${PROJECT_SOURCE_DIR}/node_modules/.bin" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.ts styles/*.css)
add_custom_command(
  OUTPUT "${folder}/index.html" "${folder}/inspector.js" "${folder}/inspector.css"
    "${folder}/icon.svg" "${folder}/syntity.wasm" "${folder}/script-compiler.js"
  COMMAND "${SYN_ESBUILD}" inspector=src/main.ts inspector=styles/main.css "--outdir=${folder}"
    --bundle --minify --format=esm --target=es2022 --log-level=warning --external:./script-compiler.js
  COMMAND "${CMAKE_COMMAND}" -E copy "${package}/syntity.wasm" "${package}/script-compiler.js"
    icon.svg index.html "${folder}"
  DEPENDS ${sources} index.html icon.svg "${package}/index.js" "${package}/script-compiler.js"
    syntity_wasm
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMENT "Bundling the inspector"
  VERBATIM)
add_custom_target(syntity_inspector ALL DEPENDS "${folder}/index.html")
add_dependencies(syntity_inspector syntity_javascript)
