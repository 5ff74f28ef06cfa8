# Where the source of a dependency comes from when it has to be compiled.

# Sets `out_folder` to the folder given as SYN_<NAME>_SOURCE.
function(syn_find_source name out_folder)
  string(TOUPPER "SYN_${name}_SOURCE" given)
  if(NOT ${given})
    message(FATAL_ERROR "Set ${given} to a folder with the source of ${name}.")
  endif()
  set(${out_folder} "${${given}}" PARENT_SCOPE)
endfunction()
