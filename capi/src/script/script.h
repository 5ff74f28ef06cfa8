/* The layer that runs a world's Script components. */
#ifndef SYN_SCRIPT_SCRIPT_H
#define SYN_SCRIPT_SCRIPT_H

#include "syntity/script.h"

/** Fills the world's SYN_LAYER_SCRIPT, which does no work until a Script exists. */
syn_status syn_script_attach(syn_world *world);

#endif
