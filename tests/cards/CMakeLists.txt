# The card game and its guide, in Chromium, against the C# bot.
find_program(SYN_NODE node)
if(NOT SYN_NODE OR NOT TARGET syntity_csharp OR NOT SYN_BUILD_SERVER)
  return()
endif()

syn_add_test(javascript.cards COMMAND "${SYN_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/cards.test.js")
