#include "script/built_ins.h"

#include "base/hash.h"
#include "base/table.h"
#include "embedded/syn_built_ins_js.h"

static const char heading[] = "\n//# ";

/* Enters the names of a source, with 1 for a member and 0 for any other. */
static bool list_names(const syn_tokens *tokens, syn_table *names) {
    for (uint32_t index = 1; index + 1 < tokens->count; index++) {
        const syn_token *token = &tokens->items[index];
        bool is_member = token->kind == SYN_TOKEN_MEMBER ||
                         (token->kind == SYN_TOKEN_STRING && syn_token_is(token - 1, "[ "));
        if (!is_member && token->kind != SYN_TOKEN_WORD) {
            continue;
        }
        /* Object.keys is ES5, and far commoner than an array's. */
        if (is_member && syn_text_equal(token->text, syn_text_of("keys")) &&
            syn_token_is(token - 2, "Object ")) {
            continue;
        }
        if (!syn_table_put(names, syn_hash_text(token->text, 0), is_member, 0)) {
            return false;
        }
    }
    return true;
}

static bool has_any(const syn_table *names, const char *words) {
    while (*words != '\n') {
        words += *words == ' ';
        bool must_be_member = *words == '.';
        words += must_be_member;
        syn_text word = {words, (uint32_t)strcspn(words, " \n")};
        uint64_t hash = syn_hash_text(word, 0);
        if (syn_table_find(names, hash, 1) || (!must_be_member && syn_table_find(names, hash, 0))) {
            return true;
        }
        words += word.length;
    }
    return false;
}

bool syn_built_ins_choose(const syn_tokens *tokens, syn_built_ins *out_parts) {
    syn_table names = {0};
    bool has_memory = list_names(tokens, &names);
    *out_parts = 0;
    syn_built_ins part = 1;
    for (const char *at = strstr(syn_built_ins_js, heading); at; at = strstr(at, heading)) {
        SYN_ASSERT(part != 0);
        at += strlen(heading);
        *out_parts |= has_any(&names, at) ? part : 0;
        part <<= 1;
    }
    syn_table_free(&names);
    return has_memory;
}

static duk_ret_t hide(duk_context *context) {
    duk_push_sprintf(context, DUK_HIDDEN_SYMBOL("%llu"),
                     (unsigned long long)duk_get_number(context, 0));
    return 1;
}

static duk_ret_t attach(duk_context *context) {
    duk_def_prop(context, 0, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_ATTR_WC | DUK_DEFPROP_FORCE);
    return 0;
}

void syn_built_ins_define(duk_context *context, syn_built_ins parts) {
    if (!parts) {
        return;
    }
    duk_push_string(context, "function (global, hide, attach) {");
    const char *start = syn_built_ins_js;
    for (uint64_t chosen = (uint64_t)parts << 1 | 1; *start; chosen >>= 1) {
        const char *end = strstr(start + 1, heading);
        size_t length = end ? (size_t)(end - start) : strlen(start);
        duk_push_lstring(context, start, chosen & 1 ? length : 0);
        duk_concat(context, 2);
        start += length;
    }
    duk_push_string(context, "}");
    duk_concat(context, 2);
    duk_push_string(context, "built-in");
    duk_compile(context, DUK_COMPILE_STRICT | DUK_COMPILE_FUNCTION);
    duk_push_global_object(context);
    duk_push_c_lightfunc(context, hide, 1, 1, 0);
    duk_push_c_lightfunc(context, attach, 3, 3, 0);
    duk_call(context, 3);
    duk_pop(context);
}
