/* Duktape parses some newer syntax, and gives it an older meaning: it reads `const` as `var`, and
 * lifts a function out of its block. */
#ifndef SYN_SCRIPT_MISREADING_H
#define SYN_SCRIPT_MISREADING_H

#include "script/tokens.h"

/** False only if that makes no difference to this source. In doubt it is true. */
bool syn_would_be_misread(const syn_tokens *tokens);

#endif
