# find_package(syntity) gives the shared library as syntity::syntity, the program as
# syntity::program, and the function syntity_generate.
include("${CMAKE_CURRENT_LIST_DIR}/syntity-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SyntityGenerate.cmake")
