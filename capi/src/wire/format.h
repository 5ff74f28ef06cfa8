/* The numbers of the protocol and of the stored form, which docs/protocol.md specifies. */
#ifndef SYN_WIRE_FORMAT_H
#define SYN_WIRE_FORMAT_H

#include "wire/limits.h"

#define SYN_PROTOCOL_VERSION 2U

/** Messages and records from this kind on may be skipped by a reader that does not know them. */
#define SYN_FIRST_OPTIONAL_KIND 64U

/** The first byte of a message. */
typedef enum syn_wire_kind {
    SYN_WIRE_FIRST_PART = 1,
    SYN_WIRE_PART = 2,
    SYN_WIRE_LAST_PART = 3,
    SYN_WIRE_GOODBYE = 4,
    /* From a client. */
    SYN_WIRE_HELLO = 8,
    SYN_WIRE_BATCH = 9,
    SYN_WIRE_PING = 10,
    SYN_WIRE_TOKEN = 11,
    SYN_WIRE_READY = 12,
    SYN_WIRE_SCRIPT_ERROR = 13,
    SYN_WIRE_INTEREST = 14,
    SYN_WIRE_SEARCH = 15,
    SYN_WIRE_NEXT = 24,
    SYN_WIRE_CALL = 25,
    SYN_WIRE_VERSIONS = 26,
    SYN_WIRE_COMPILE = 31,
    /* From the server. */
    SYN_WIRE_WELCOME = 16,
    SYN_WIRE_FRAME = 17,
    SYN_WIRE_PONG = 18,
    SYN_WIRE_COMPILED = 23,
    SYN_WIRE_BEHIND = 19,
    SYN_WIRE_EFFECTS = 20,     /**< A frame of one such record, as its fields alone. */
    SYN_WIRE_MORE_EFFECTS = 21 /**< The same without the peer, which is that of the last. */
} syn_wire_kind;

/** A record is its kind, its length and its fields. */
typedef enum syn_record_kind {
    /* Definitions, which operations refer to by their order. */
    SYN_RECORD_RESET = 1,
    SYN_RECORD_PREFIX = 2,
    SYN_RECORD_COLUMN = 3,
    SYN_RECORD_SHAPE = 4,
    /* In a batch. */
    SYN_RECORD_GROUP = 8,
    SYN_RECORD_HOLDING = 9,
    SYN_RECORD_REQUEST = 10,
    SYN_RECORD_DEFINITION = 66,
    /* From the server, and stored. */
    SYN_RECORD_EFFECTS = 16,
    SYN_RECORD_HOLDER = 17,
    SYN_RECORD_TYPE = 18,
    SYN_RECORD_ERA = 19,
    SYN_RECORD_SCHEMA = 20,
    /* From the server. */
    SYN_RECORD_ENTERED = 21,
    SYN_RECORD_VIEW = 22,
    SYN_RECORD_REPLY = 23,
    SYN_RECORD_ANSWER = 24,
    SYN_RECORD_PEER = 25,
    SYN_RECORD_PEER_LEFT = 26,
    SYN_RECORD_MESSAGE = 27,
    SYN_RECORD_STATE = 28,
    SYN_RECORD_SCRIPT_ERROR = 29,
    SYN_RECORD_PAUSE = 30,
    SYN_RECORD_UNSEEN = 31,
    SYN_RECORD_SYNCING = 48,
    SYN_RECORD_SYNCED = 49,
    SYN_RECORD_REFUSED = 50,
    SYN_RECORD_IDENTITY = 40,
    SYN_RECORD_CALL = 41,
    SYN_RECORD_RESULT = 42,
    /* Stored. */
    SYN_RECORD_COUNTERS = 32,
    SYN_RECORD_SESSION = 33,
    SYN_RECORD_SESSION_GONE = 34,
    SYN_RECORD_TAKEN = 35,
    SYN_RECORD_VERSION = 36,
    SYN_RECORD_VERSION_GONE = 37,
    SYN_RECORD_CHANGED = 38,
    SYN_RECORD_DELETED = 39,
    SYN_RECORD_CARRIED = 64,
    SYN_RECORD_LAPSED = 65,
    SYN_RECORD_ERASES = 96
} syn_record_kind;

/** The first byte of an operation. */
enum {
    SYN_OP_DESTROY = 1,
    SYN_OP_NAME = 2,
    SYN_OP_PARENT = 3,
    SYN_OP_UNPARENT = 4,
    SYN_OP_ADD = 5,
    SYN_OP_ADD_NAMED = 6,
    SYN_OP_REMOVE = 7,
    SYN_OP_VALUES = 8,
    SYN_OP_CREATOR = 9,
    SYN_OP_COPIED = 10,
    SYN_OP_MESSAGE = 11,
    SYN_OP_CLEAR = 12,
    SYN_OP_INITIAL = 13,
    SYN_OP_DESTROY_EXISTING = 14,
    SYN_OP_REMOVE_EXISTING = 15,
    SYN_OP_CREATE = 16, /**< Plus the SYN_CREATE flags. */
    SYN_OP_DIFFERENCE = 24,
    SYN_OP_REQUIRE_VALUE = 25,
    SYN_OP_REQUIRE_ENTITY = 26,
    SYN_OP_LIST = 27,
    SYN_OP_REQUIRE_ASPECT = 28,
    SYN_OP_REQUIRE_KEYS = 29,
    SYN_OP_PLACE = 30,
    SYN_OP_VALUE = 64 /**< Plus a column's index, up to 255. */
};

enum { SYN_CREATE_SESSION = 1, SYN_CREATE_NAMED = 2, SYN_CREATE_CHILD = 4, SYN_CREATE_FLAGS = 7 };

enum {
    SYN_DIFFERENCE_REQUIRED = 1, /**< It is refused unless all that it removes is there. */
    SYN_DIFFERENCE_FALLBACK =
        2, /**< The writer's default follows, for a space that has no value. */
    SYN_DIFFERENCE_ASSIGNED = 4, /**< It is refused where its writer had not seen the value. */
    SYN_DIFFERENCE_PLACED = 8,   /**< Its items go to a place in the list, and none is removed. */
    SYN_DIFFERENCE_FLAGS = 15
};

enum {
    SYN_GROUP_LOOSE = 1,    /**< It holds values that stand or fall each alone. */
    SYN_GROUP_SCRIPT = 2,   /**< A script made it, so it has at most the write role. */
    SYN_GROUP_RUNNER = 4,   /**< The script's shared entity follows. */
    SYN_GROUP_MOVE = 8,     /**< It brings new entities from another world, whole or not at all. */
    SYN_GROUP_ANSWER = 16,  /**< A handler made it, and its answer to the call follows. */
    SYN_GROUP_TRACKED = 32, /**< A history has it, so its writer is told if it is refused. */
    /** It is part of an undo or a redo: it finds nothing that it makes, takes away nothing that it
     * has not required, and its refusal is no error. */
    SYN_GROUP_UNDO = 64,
    SYN_GROUP_FLAGS = 127
};

enum {
    SYN_BATCH_MUTED = 1,   /**< Its messages are not delivered. */
    SYN_BATCH_PARTIAL = 2, /**< Its maker had a view, so what it creates may exist unseen. */
    SYN_BATCH_ECHO = 4,    /**< Its maker needs its effects, even if they are what it asked for. */
    SYN_BATCH_SYNC = 8,    /**< Its maker waits for what is due to enter its view. */
    SYN_BATCH_FLAGS = 15
};

enum {
    SYN_WELCOME_PARTIAL = 1,     /**< It has an interest. */
    SYN_WELCOME_INTEREST = 2,    /**< A new interest, or new rights, are its only reason. */
    SYN_WELCOME_SERVER_RUNS = 4, /**< The server runs the Owner scripts. */
    SYN_WELCOME_RESTRICTED = 8 /**< Read rules apply to it. With this or PARTIAL, it has a view. */
};

/** The first byte of a change in a VIEW record. Those before LOADED name an entity. */
enum {
    SYN_VIEW_LEAVE = 1,
    SYN_VIEW_LEAVE_PARENT = 2, /**< The same, for one that has children in the space. */
    SYN_VIEW_PARTIAL = 3,
    SYN_VIEW_WHOLE = 4,
    SYN_VIEW_BEFORE = 5, /**< The sibling that it goes before follows. */
    SYN_VIEW_LOADED = 6,
    SYN_VIEW_MORE = 7 /**< More entities wait for a NEXT. */
};

/** What a REQUEST record asks for. The first four are those of syn_authority_action. */
typedef enum syn_request_kind {
    SYN_REQUEST_CLAIM = 0,
    SYN_REQUEST_RELEASE = 1,
    SYN_REQUEST_TRANSFER = 2,
    SYN_REQUEST_ASSIGN = 3,
    SYN_REQUEST_RUN = 4,
    SYN_REQUEST_PURGE = 5,
    SYN_REQUEST_PUBLISH = 6,
    SYN_REQUEST_SAVE_VERSION = 7,
    SYN_REQUEST_RESTORE_VERSION = 8,
    SYN_REQUEST_DELETE_VERSION = 9,
    SYN_REQUEST_DELETE_SPACE = 10
} syn_request_kind;

/** Whether a text follows a request's argument. */
#define SYN_REQUEST_HAS_TEXT(kind)                                                                 \
    ((kind) >= SYN_REQUEST_PUBLISH && (kind) <= SYN_REQUEST_DELETE_VERSION)

enum {
    SYN_PEER_RUNS_SCRIPTS = 1,
    SYN_PEER_HEADLESS = 2,
    SYN_PEER_CONNECTED = 4, /**< Not in a hello. */
    SYN_PEER_RUNS_PLUGINS = 4096
};

/** What a hello asks of its link, beside the peer flags. */
enum {
    SYN_HELLO_MUST_EXIST = 8,
    SYN_HELLO_IMPORT = 16,  /**< No part of a group is dropped alone, and an admin's is a backup. */
    SYN_HELLO_DRY_RUN = 32, /**< Groups are judged, and then undone. */
    SYN_HELLO_DISPUTES = 64, /**< A backup's keys may have other types than the server's schemas. */
    SYN_HELLO_ACTS_AS = 128, /**< An identity follows the name. */
    SYN_HELLO_JOB = 256,     /**< An export or an import, for which no script is started. */
    SYN_HELLO_RETURNS = 512, /**< It has joined before, though the space may have forgotten. */
    SYN_HELLO_VERSION = 1024 /**< It exports a version, which its welcome has. */
};

/** What a refusal in an ANSWER is about. Request N of its batch, from 0, is FIRST_REQUEST + N. */
enum { SYN_REFUSED_EDIT = 0, SYN_REFUSED_FORMER_RUNNER = 1, SYN_REFUSED_FIRST_REQUEST = 2 };

/** Stands for the type in a HOLDER or a HOLDING that is about the running of scripts. */
#define SYN_RUNNER_TYPE (UINT64_C(1) << 53)

/** Stands for the key in a TYPE record or a purge that is about the type as a whole. */
#define SYN_WHOLE_TYPE 0xFFFFU

#define SYN_SESSION_KEY_BYTES 16U
#define SYN_MAX_BATCH_REQUESTS 64U

/** The most entities that a peer's ensures may have found outside its view, unknown to it. */
#define SYN_MAX_UNSEEN 16384U

/** The most batches that a client has sent and not seen answered. */
#define SYN_MAX_BATCHES_IN_FLIGHT 256U

#endif
