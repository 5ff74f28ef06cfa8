# The build step of syn_embed_file: writes INPUT to OUTPUT as the C array SYMBOL.
file(READ "${INPUT}" digits HEX)
file(SIZE "${INPUT}" length)
string(REPEAT "." 32 line)
string(REGEX REPLACE "(${line})" "\\1\n" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${digits}")
file(WRITE "${OUTPUT}" "#include \"${SYMBOL}.h\"
const char ${SYMBOL}[] = {
${bytes}0};
const uint32_t ${SYMBOL}_length = ${length};
")
