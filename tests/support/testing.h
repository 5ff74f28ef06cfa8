/* cmocka, after the headers that it expects to be included first. */
#ifndef SYN_TESTS_TESTING_H
#define SYN_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
