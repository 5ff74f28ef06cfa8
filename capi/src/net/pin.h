/* Closing a connection abandons a DNS lookup, whose thread runs libcurl's code until it ends. */
#ifndef SYN_NET_PIN_H
#define SYN_NET_PIN_H

/** Keeps the module that holds this library, and so libcurl, loaded until the process ends. */
void syn_pin_library(void);

#endif
