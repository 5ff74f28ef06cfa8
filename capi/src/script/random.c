/* Math.random. Duktape's own is seeded by the clock, and would repeat in the children of a fork. */
#include "base/fork.h"
#include "base/hash.h"
#include "script/meter.h"

double syn_meter_random(syn_meter *meter) {
    if (meter->process_mark != syn_process_mark) {
        meter->process_mark = syn_process_mark;
        syn_random_reseed(&meter->random);
    }
    return (double)(syn_random_next(&meter->random) >> 11) * 0x1p-53;
}
