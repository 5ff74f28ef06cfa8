/* Versions of one application's schemas, which meet in a space. */
#ifndef SYN_TESTS_RIG_SCHEMAS_H
#define SYN_TESTS_RIG_SCHEMAS_H

#include "syntity/syntity.h"

enum { LAMP = 100, BELL = 101, SPARKLE = 103 /* Does not replicate. */, BAG = 140 };
enum { LEVEL, COUNT, LABEL, TAGS, OFFSET, LIT, SIZE, TENTH, ANY_FLOAT };
enum { TUNE };
enum { COINS, ITEMS, NOTES, STOCK, KIT };

typedef enum schema_version {
    SCHEMAS_OLD,
    SCHEMAS_NEW,   /**< Adds LIT, SIZE, STOCK, KIT and Bell, and narrows LEVEL from 0..1 to 0..0.75.
                    */
    SCHEMAS_RIVAL, /**< COUNT is a string, and Bell's typeId is another type's. */
    SCHEMAS_NONE,  /**< The built-ins alone. */
    SCHEMA_VERSIONS
} schema_version;

/** NULL if it cannot be made. */
syn_engine *rig_make_engine(schema_version version);

#endif
