# Compiles a locale whose decimal point is a comma, since few machines have one installed.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
add_custom_command(OUTPUT "${locales}/de_DE/LC_NUMERIC"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${locales}"
  COMMAND localedef -i de_DE -f ISO-8859-1 "${locales}/de_DE"
  VERBATIM)
add_custom_target(comma_locale DEPENDS "${locales}/de_DE/LC_NUMERIC")
add_compile_definitions(SYN_LOCALES="${locales}")
syn_add_c_tests(DEPENDS comma_locale)
