/* Changes to who may read and write a type. */
#include "diff/changes.h"

static const syn_diff_rule access_loosened = {
    "access_loosened", SYN_DIFF_RISKY, "those who rely on the rule, for the data that exists too",
    "keep the rule, or if you mean it, publish with --loosen"};

static const syn_diff_rule access_tightened = {
    "access_tightened", SYN_DIFF_RISKY, "peers and scripts that no longer may",
    "first check that those who need it are in the audience"};

static const syn_diff_rule access_left_out = {
    "access_left_out", SYN_DIFF_RISKY,
    "those who rely on the rule in a new space, which admits all. A space that has the rule keeps "
    "it",
    "repeat the rule, or write \"all\" and publish with --loosen"};

static void compare_rules(syn_diff_changes *changes, syn_diff_place place, const char *member,
                          const syn_access_rule *before, const syn_access_rule *after) {
    bool loosens = !syn_access_rule_covers(before, after);
    if (loosens && after->audience_count == 0) {
        syn_diff_note(changes, &access_left_out, place, "its %s access, for %s, is left out",
                      member, syn_describe_access_rule(before).text);
    } else if (loosens || !syn_access_rule_covers(after, before)) {
        syn_diff_note(changes, loosens ? &access_loosened : &access_tightened, place,
                      "its %s access is %s from %s to %s", member,
                      loosens ? "loosened" : "tightened", syn_describe_access_rule(before).text,
                      syn_describe_access_rule(after).text);
    }
}

void syn_diff_compare_access(syn_diff_changes *changes, syn_diff_place place,
                             syn_access_rules before, syn_access_rules after) {
    compare_rules(changes, place, "read", &before.read, &after.read);
    compare_rules(changes, place, "write", &before.write, &after.write);
}
