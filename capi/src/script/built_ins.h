/* Gives a heap the standard built-ins that Duktape lacks, from the parts of built_ins.js. */
#ifndef SYN_SCRIPT_BUILT_INS_H
#define SYN_SCRIPT_BUILT_INS_H

#include "script/sandbox.h"
#include "script/tokens.h"

/** A bit for each part. */
typedef uint32_t syn_built_ins;

#define SYN_ALL_BUILT_INS UINT32_MAX

/** The parts that a source names. False when out of memory. */
bool syn_built_ins_choose(const syn_tokens *tokens, syn_built_ins *out_parts);

/** May throw. */
void syn_built_ins_define(duk_context *context, syn_built_ins parts);

#endif
