#include "schema/tree.h"

#include "base/text.h"
#include "support/allocation.h"
#include "support/testing.h"

static void items_keep_their_text_and_place(void **state) {
    (void)state;
    const char *text = "[[], {\"\": \"\", \"a\\n\": [null, 9007199254740993, 1e400]}, true, false]";
    syn_tree tree;
    syn_tree_parse(&tree, syn_text_of(text));
    assert_int_equal(cJSON_GetArraySize(tree.root), 4);
    assert_true(cJSON_IsTrue(cJSON_GetArrayItem(tree.root, 2)));
    assert_true(cJSON_IsFalse(cJSON_GetArrayItem(tree.root, 3)));
    assert_string_equal(syn_tree_path(cJSON_GetArrayItem(tree.root, 3)).text, "[3]");

    const cJSON *object = cJSON_GetArrayItem(tree.root, 1);
    assert_string_equal(cJSON_GetStringValue(syn_tree_member(object, "")), "");
    const cJSON *list = syn_tree_member(object, "a\n");
    assert_int_equal(syn_tree_node_of(list)->name_start, strstr(text, "\"a") - text);
    assert_true(cJSON_IsNull(list->child));
    assert_int_equal(syn_tree_text(list->child).length, 0);

    const cJSON *number = list->child->next;
    assert_true(cJSON_IsNumber(number));
    assert_string_equal(syn_tree_text(number).data, "9007199254740993");
    assert_string_equal(syn_tree_text(number->next).data, "1e400");
    assert_int_equal(syn_tree_node_of(number)->start, strchr(text, '9') - text);
    syn_tree_free(&tree);
}

static void a_failed_scan_gives_no_tree(void **state) {
    (void)state;
    const char *const texts[] = {"", "[1, {\"a\": [2", "{\"a\": 1} 2"};
    for (size_t index = 0; index < SYN_COUNT_OF(texts); index++) {
        syn_tree tree;
        syn_tree_parse(&tree, syn_text_of(texts[index]));
        assert_int_equal(tree.scan.error.status, SYN_ERR_VALUE);
        assert_null(tree.root);
        syn_tree_free(&tree);
    }
}

/* The name and the string are each too long to share an allocation with their item. */
static void each_allocation_may_fail(void **state) {
    (void)state;
    syn_buffer text = {0};
    syn_buffer_format(&text, "{\"%020000d\": \"%020000d\"}", 1, 2);
    bool failed = true;
    for (uint64_t successes = 0; failed; successes++) {
        syn_tree tree;
        allocation_fail_after(successes);
        syn_tree_parse(&tree, syn_buffer_text(&text));
        failed = allocation_restore();
        assert_int_equal(tree.scan.error.status, failed ? SYN_ERR_MEMORY : SYN_OK);
        assert_int_equal(cJSON_GetArraySize(tree.root), failed ? 0 : 1);
        syn_tree_free(&tree);
    }
    syn_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(items_keep_their_text_and_place),
                                       cmocka_unit_test(a_failed_scan_gives_no_tree),
                                       cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
