/* Lets one thread have another woken a little later. On Linux that wakes nothing now, which would
 * delay the first by longer than a brief task takes. */
#ifndef SYN_SERVER_FRONT_ALARM_H
#define SYN_SERVER_FRONT_ALARM_H

#include "base/common.h"

typedef struct syn_alarm syn_alarm;

/** The delay is under a second. NULL if the system has no room for it. */
syn_alarm *syn_alarm_create(uint32_t delay_ms);
void syn_alarm_destroy(syn_alarm *alarm);

/** Ends a wait, the present one or the next, once the delay has passed. */
void syn_alarm_set(syn_alarm *alarm);
void syn_alarm_wait(syn_alarm *alarm);

#endif
