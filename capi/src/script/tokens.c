#include "script/tokens.h"

bool syn_token_is(const syn_token *token, const char *choices) {
    if (token->kind != SYN_TOKEN_WORD && token->kind != SYN_TOKEN_SIGN) {
        return false;
    }
    for (size_t length = 0; *choices; choices += length + 1) {
        length = (size_t)(strchr(choices, ' ') - choices);
        if (syn_text_equal(token->text, (syn_text){choices, (uint32_t)length})) {
            return true;
        }
    }
    return false;
}

bool syn_token_ends_header(const syn_token *tokens, uint32_t index) {
    uint32_t opener = tokens[index].opener;
    return opener && syn_token_is(&tokens[index], ") ") &&
           syn_token_is(&tokens[opener - 1], "if for while switch catch ");
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_word_character(char character) {
    return is_digit(character) || character == '_' || character == '$' || character & 0x80 ||
           ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if ((at[0] == '/' && at[1] == '/') || (at[0] == '#' && at[1] == '!')) {
            at += strcspn(at, "\r\n");
        } else if (*at > 0 && *at <= ' ') {
            at++;
        } else if (strncmp(at, "\xC2\xA0", 2) == 0 || strncmp(at, "\xEF\xBB\xBF", 3) == 0) {
            at += *at == '\xC2' ? 2 : 3; /* A no-break space, or a byte order mark. */
        } else {
            return at;
        }
    }
}

/* Gives the closing quote or slash, or the end. */
static const char *skip_quoted(const char *at) {
    char quote = *at++;
    for (bool is_in_class = false; *at && (*at != quote || is_in_class); at++) {
        is_in_class = quote == '/' && *at != ']' && (is_in_class || *at == '[');
        at += *at == '\\' && at[1];
    }
    return at;
}

/* Whether a slash after the last token starts a regular expression, and is no division. */
static bool expects_value(const syn_tokens *tokens) {
    const syn_token *last = &tokens->items[tokens->count - 1];
    if (last->kind != SYN_TOKEN_SIGN) {
        return syn_token_is(last, "return typeof case in instanceof void delete throw else do ");
    }
    return !syn_token_is(last, ") ] ++ -- ") ||
           syn_token_ends_header(tokens->items, tokens->count - 1);
}

static const char *skip_sign(const char *at) {
    char first = *at++;
    if ((first == '+' || first == '-') && *at == first) {
        return at + 1;
    }
    while (strchr("*<>&|", first) && *at == first) {
        at++;
    }
    while (strchr("=!*<>&|+-/%^", first) && *at == '=') {
        at++;
    }
    return at;
}

/* Gives where the token ends. */
static const char *read_token(const syn_tokens *tokens, const char *start, syn_token *token) {
    const char *end = start;
    bool is_string = *start == '"' || *start == '\'';
    bool is_quoted = is_string || (*start == '/' && expects_value(tokens));
    if (is_quoted) {
        token->kind = is_string ? SYN_TOKEN_STRING : SYN_TOKEN_VALUE;
        end = skip_quoted(start++);
    } else if (is_word_character(*start)) {
        bool is_member = syn_token_is(&tokens->items[tokens->count - 1], ". ");
        token->kind = is_digit(*start) ? SYN_TOKEN_VALUE
                      : is_member      ? SYN_TOKEN_MEMBER
                                       : SYN_TOKEN_WORD;
        while (is_word_character(*end) || (*end == '.' && is_digit(*start))) {
            end++;
        }
    } else {
        token->kind = SYN_TOKEN_SIGN;
        end = skip_sign(start);
    }
    token->text = (syn_text){start, (uint32_t)(end - start)};
    return end + (is_quoted && *end);
}

bool syn_tokenize(syn_text source, syn_tokens *out_tokens) {
    const syn_token edge = {.text = {"", 0}, .kind = SYN_TOKEN_SIGN};
    uint32_t opener = 0;
    bool has_memory = SYN_PUSH(*out_tokens, edge);
    for (const char *at = skip_blanks(source.data); has_memory && *at; at = skip_blanks(at)) {
        syn_token token = {.opener = opener};
        char first = *at;
        at = read_token(out_tokens, at, &token);
        if (first == '(' || first == '[' || first == '{') {
            opener = out_tokens->count;
        } else if (first == ')' || first == ']' || first == '}') {
            opener = out_tokens->items[opener].opener;
        }
        has_memory = SYN_PUSH(*out_tokens, token);
    }
    return has_memory && SYN_PUSH(*out_tokens, edge);
}
