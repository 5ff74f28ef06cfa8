/* Lists, whatever their items are.
 *
 * A packed list is its items one after another, with no header: a string has a NUL after it, and
 * any other item is its cell's bytes. So two lists joined are a list, and so is any run of items.
 * To append is to add bytes, and to remove is to join the slices on either side.
 */
#ifndef SYN_SCHEMA_LIST_H
#define SYN_SCHEMA_LIST_H

#include "base/buffer.h"
#include "schema/value_types.h"

/** A view of a well-formed list's items from `start` up to `end`, which is at most its count. Only
 * in a list of strings does this walk the items. */
syn_value syn_list_slice(const syn_value *list, uint32_t start, uint32_t end);

/** A view of one item of a well-formed list. To read them all, use syn_list_next. */
syn_value syn_list_at(const syn_value *list, uint32_t index);

/** Adds a well-formed item, or all of a list's, to packed items. */
void syn_list_append(syn_buffer *packed, const syn_value *added);

/** Puts an item's place in front of its refusal, and gives `status`. */
syn_status syn_at_item(syn_error *error, uint32_t index, syn_status status);

#endif
