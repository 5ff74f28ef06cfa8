# Run with cmake -P. Assembles the Unity package in the folder OUTPUT, from:
#   SOURCE           the repository
#   PROJECT_VERSION  the version
#   WRAPPER          the generated Native.cs
#   LIBRARY          the native library, for x86-64 Linux
#   PROGRAM          syntity, for the same, if it was built
cmake_minimum_required(VERSION 3.25)

set(binding "${SOURCE}/bindings/csharp")
set(staged "${OUTPUT}.new")
set(sample "${staged}/Samples~/Room")

function(copy_as from to)
  cmake_path(GET to PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  file(COPY_FILE "${from}" "${to}")
endfunction()

# Scenes refer to a script by its GUID, which derives from its path here. So never move one that
# was released, unless it is given its old GUID.
function(write_meta path)
  string(MD5 guid "com.syntity.sdk/${path}")
  set(text "fileFormatVersion: 2\nguid: ${guid}\n")
  if(IS_DIRECTORY "${staged}/${path}")
    string(APPEND text "folderAsset: yes\n")
  elseif(path MATCHES "\\.so$")
    string(APPEND text [[
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: Linux
  - first:
      Standalone: Linux64
    second:
      enabled: 1
      settings:
        CPU: x86_64
]])
  endif()
  file(WRITE "${staged}/${path}.meta" "${text}")
endfunction()

file(REMOVE_RECURSE "${staged}")
file(COPY "${binding}/Runtime" "${binding}/Editor" "${binding}/Samples~" DESTINATION "${staged}"
  PATTERN "*.csproj" EXCLUDE PATTERN bin EXCLUDE PATTERN obj EXCLUDE)
configure_file("${binding}/package.json" "${staged}/package.json" @ONLY)
copy_as("${SOURCE}/LICENSE" "${staged}/LICENSE.md")
copy_as("${WRAPPER}" "${staged}/Runtime/Core/Interop/Native.cs")
copy_as("${LIBRARY}" "${staged}/Runtime/Plugins/Linux/libsyntity_csharp.so")
copy_as("${SOURCE}/schemas/spatial.json" "${staged}/Runtime/Unity/Resources/Syntity/spatial.json")
copy_as("${SOURCE}/samples/room/schema.json" "${sample}/Resources/SyntityRoom/schema.json")
copy_as("${SOURCE}/samples/room/layout.json" "${sample}/Resources/SyntityRoom/layout.json")
# Unity does not import .js as text.
copy_as("${SOURCE}/samples/room/switch.js" "${sample}/Resources/SyntityRoom/switch.txt")

file(GLOB_RECURSE definitions "${staged}/*.asmdef")
foreach(definition IN LISTS definitions)
  cmake_path(GET definition PARENT_PATH folder)
  file(WRITE "${folder}/csc.rsp" "-nullable:enable\n")
endforeach()

# Unity skips a folder whose name ends in ~, but copies a sample's contents with their .meta files.
file(GLOB_RECURSE paths LIST_DIRECTORIES true RELATIVE "${staged}" "${staged}/*")
list(FILTER paths EXCLUDE REGEX "^Samples~(/[^/]+)?$")
foreach(path IN LISTS paths)
  write_meta("${path}")
endforeach()
if(PROGRAM)
  copy_as("${PROGRAM}" "${staged}/Tools~/syntity")
endif()

file(REMOVE_RECURSE "${OUTPUT}")
file(RENAME "${staged}" "${OUTPUT}")
