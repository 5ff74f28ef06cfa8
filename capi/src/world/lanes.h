/* The loops that every value written through a chunk passes, with vector instructions where the
 * processor has them. */
#ifndef SYN_WORLD_LANES_H
#define SYN_WORLD_LANES_H

#include "base/common.h"

/** A chunk of vectors, its source and the next chunk fit the first-level cache together. */
enum { SYN_CHUNK_ROWS = 512 };

/** Whether all `count` floats lie between the bounds, which NaN does not. */
bool syn_lanes_within(const void *floats, size_t count, float lowest, float highest);

/** Replaces at most 64 cells of 4, 8, 12 or 16 bytes, and gives a bit for each that differed. */
uint64_t syn_cells_replace(uint8_t *stored, const uint8_t *written, uint32_t count,
                           uint32_t cell_size);

/** A memcpy for a chunk. At that size the C library's uses string instructions, which are several
 * times slower on some processors. */
void syn_lanes_copy(void *to, const void *from, size_t size);

#endif
