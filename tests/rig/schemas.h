/* Versions of one application's schemas, which meet in a space. */
#ifndef SYN_TESTS_RIG_SCHEMAS_H
#define SYN_TESTS_RIG_SCHEMAS_H

#include "syntity/syntity.h"

enum { LAMP = 100, BELL = 101, SPARKLE = 103 /* Does not replicate. */, BAG = 140 };
enum { LEVEL, COUNT, LABEL, TAGS, OFFSET, LIT, SIZE, TENTH, ANY_FLOAT };
enum { TUNE };
enum { COINS, ITEMS, NOTES, STOCK, KIT, WEIGHT, SEAL };

typedef enum schema_version {
    SCHEMAS_OLD,
    /** Adds Bell, Lamp's LIT and SIZE and Bag's keys from STOCK on, and narrows LEVEL to 0.75. */
    SCHEMAS_NEW,
    SCHEMAS_RIVAL, /**< COUNT is a string, and Bell's typeId is another type's. */
    SCHEMAS_NONE,  /**< The built-ins alone. */
    SCHEMA_VERSIONS
} schema_version;

/** NULL if it cannot be made. */
syn_engine *rig_make_engine(schema_version version);

#endif
