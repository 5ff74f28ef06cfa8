/* The ids of a list's items, by which a removal names what its writer saw.
 *
 * A list's blob keeps them as its tag, in runs of consecutive ids. A run is 12 little-endian bytes:
 * an id, and the index of the item that has it. In a list with no tag, such as a default, each
 * item's id is its index. Functions that give a blob give false or SYN_ERR_MEMORY without memory.
 */
#ifndef SYN_WORLD_ITEMS_H
#define SYN_WORLD_ITEMS_H

#include "base/blob.h"
#include "schema/value_types.h"

/** Whether bytes from elsewhere are runs for a list of `count` items. */
bool syn_are_item_ids(syn_text runs, uint32_t count);

/** Whether they are ranges: in order of id, each an id and a number of items, spelt like a run. */
bool syn_are_item_ranges(syn_text ranges);

/** Whether they are a place: see syn_items_cut. */
bool syn_is_item_place(syn_text place);

/** Copies a well-formed list, with these runs. */
bool syn_items_create(const syn_value *list, syn_text runs, syn_blob **out_list);

/** The same with consecutive ids. */
bool syn_items_number(const syn_value *list, uint64_t first_id, syn_blob **out_list);

/** The range of one item. */
bool syn_items_name(const syn_blob *list, uint32_t index, syn_blob **out_ranges);

/** Finds the ranges whose removal leaves `rest`. SYN_DONE if it is not what any removal leaves. */
syn_status syn_items_find_removed(syn_value_type type, const syn_blob *list, const syn_blob *rest,
                                  syn_blob **out_ranges);

/** Gives the list without the items in `ranges`, and how many of those it did not have. */
bool syn_items_remove(syn_value_type type, const syn_blob *list, const syn_blob *ranges,
                      syn_blob **out_list, uint64_t *out_missing);

/** The ranges of all its items. */
bool syn_items_name_all(const syn_blob *list, syn_blob **out_ranges);

/** Gives the list without the items whose ids `other` has. */
bool syn_items_subtract(syn_value_type type, const syn_blob *list, const syn_blob *other,
                        syn_blob **out_list);

/** Finds the first neighbouring items from `*start` on whose ids are not in `ranges`, and gives how
 * many they are. */
uint32_t syn_items_find_gap(const syn_blob *list, const syn_blob *ranges, uint32_t *start);

/** Copies `count` items from `start`, and names their place: it is spelt as a range, of the id of
 * the item before them, and one more than `start`. */
bool syn_items_cut(syn_value_type type, const syn_blob *list, uint32_t start, uint32_t count,
                   syn_blob **out_items, syn_blob **out_place);

/** Puts items after the one that `place` names, or if that is gone at their former index. SYN_DONE
 * if the list has one of them. */
syn_status syn_items_insert(syn_value_type type, const syn_blob *list, const syn_blob *items,
                            const syn_blob *place, syn_blob **out_list);

/** Joins two lists. As a rule this copies only `added`; else it adds what it copied to `*copied`.
 */
bool syn_items_join(syn_blob *list, const syn_blob *added, syn_blob **out_list, uint64_t *copied);

#endif
