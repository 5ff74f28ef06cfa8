/* How what arrives from a server reaches the properties that are followed for interpolation. */
#ifndef SYN_MOTION_INTERPOLATION_H
#define SYN_MOTION_INTERPOLATION_H

#include "syntity/interpolation.h"

/** Takes each value that the open edit has written, with its own time. Call it as that edit is
 * about to end. If the edit is undone after all, the next reading notices. */
void syn_interpolation_record(syn_world *world);

#endif
