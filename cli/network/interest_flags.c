#include "interest_flags.h"

#include "base/number.h"
#include "base/text.h"

static int check(syn_status status) {
    return status == SYN_OK ? CLI_OK : cli_fail("out of memory");
}

static bool read_position(const char *text, float position[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        text += strspn(text, " ");
        syn_text number = {text, (uint32_t)strcspn(text, ",")};
        if (syn_number_to_float(number, &position[axis]) != SYN_NUMBER_FITS ||
            text[number.length] != (axis < 2 ? ',' : '\0')) {
            return false;
        }
        text += number.length + 1;
    }
    return true;
}

static int read_near(const cli_arguments *arguments, syn_interest *interest) {
    const char *centre = cli_value(arguments, "near", "");
    syn_text distance = syn_text_of(cli_value(arguments, "radius", ""));
    float radius = 0;
    if (syn_number_to_float(distance, &radius) != SYN_NUMBER_FITS || radius <= 0) {
        return cli_usage_error(arguments, "--radius takes a number above 0, not %s",
                               syn_quote(distance).text);
    }
    /* A key may have a comma too, but hardly among digits alone. */
    if (!strchr(centre, ',') || centre[strspn(centre, "0123456789+-.eE, ")]) {
        return check(syn_interest_set_near_entity(interest, SYN_TEXT(centre), radius));
    }
    float at[3];
    if (!read_position(centre, at)) {
        return cli_usage_error(arguments, "--near takes a position as three numbers X,Y,Z, not %s",
                               syn_quote(syn_text_of(centre)).text);
    }
    return check(syn_interest_set_near_position(interest, at[0], at[1], at[2], radius));
}

int cli_read_interest(const cli_arguments *arguments, syn_interest **out_interest) {
    *out_interest = NULL;
    bool has_trees = cli_has(arguments, "subtree") || cli_has(arguments, "roots");
    bool has_near = cli_has(arguments, "near");
    if (has_near != cli_has(arguments, "radius")) {
        return cli_usage_error(arguments, "give both --near and --radius, or neither");
    }
    if (cli_has(arguments, "depth") && !has_trees) {
        return cli_usage_error(arguments, "--depth limits --subtree or --roots, so give one");
    }
    if (!has_trees && !has_near && !cli_has(arguments, "type")) {
        return CLI_OK;
    }
    uint64_t depth = SYN_ANY_DEPTH;
    CLI_TRY(cli_number(arguments, "depth", 0, SYN_ANY_DEPTH, &depth));
    CLI_TRY(check(syn_interest_create(out_interest)));
    syn_interest *interest = *out_interest;
    const char *value = NULL;
    for (uint32_t index = 0; (value = cli_value_at(arguments, "subtree", index)) != NULL; index++) {
        CLI_TRY(check(syn_interest_add_subtree(interest, SYN_TEXT(value), (uint32_t)depth)));
    }
    if (cli_has(arguments, "roots")) {
        CLI_TRY(check(syn_interest_add_roots(interest, (uint32_t)depth)));
    }
    for (uint32_t index = 0; (value = cli_value_at(arguments, "type", index)) != NULL; index++) {
        CLI_TRY(check(syn_interest_add_type(interest, SYN_TEXT(value))));
    }
    return has_near ? read_near(arguments, interest) : CLI_OK;
}
