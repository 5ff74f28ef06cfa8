/* Interests, searches and their results, as the wire has them. */
#ifndef SYN_WIRE_QUESTIONS_H
#define SYN_WIRE_QUESTIONS_H

#include "interest/interest.h"
#include "interest/search.h"
#include "wire/bytes.h"

/** NULL stands for everything. */
void syn_write_interest(syn_buffer *out, const syn_interest *interest);

/** Gives NULL for everything and after a failure of the reader. False when out of memory. */
bool syn_read_interest(syn_reader *reader, syn_interest **out_interest);

void syn_write_search(syn_buffer *out, const syn_search *search);

/** Its text points into the reader's bytes. */
syn_search syn_read_search(syn_reader *reader);

void syn_write_matches(syn_buffer *out, const syn_matches *matches);

/** Reads to the end, into an empty set. False when out of memory. */
bool syn_read_matches(syn_reader *reader, syn_matches *matches);

#endif
