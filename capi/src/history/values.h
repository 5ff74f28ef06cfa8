/* Takes back the change of one cell. */
#ifndef SYN_HISTORY_VALUES_H
#define SYN_HISTORY_VALUES_H

#include "history/reversal.h"

/** Takes back the reversal's `part`, which is about a cell of `component`. A map's keys may be
 * several parts, and it then reports itself those that it skips. Outside an edit. */
syn_status syn_reverse_value(syn_reversal *reversal, syn_ref component);

syn_status syn_fail_changed(syn_world *world, syn_ref component, const syn_column *column);

#endif
