/* Duktape parses some newer syntax, and gives it an older meaning: it reads `const` as `var`, lifts
 * a function out of its block, and takes `__proto__` in a literal for any other key. */
#ifndef SYN_SCRIPT_MISREADING_H
#define SYN_SCRIPT_MISREADING_H

#include "script/tokens.h"

/** False only if that makes no difference to this source. In doubt it is true. */
bool syn_would_be_misread(const syn_tokens *tokens);

#endif
