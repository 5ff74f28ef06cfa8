/* The inside of a client: its parts, each of which belongs to the file of its name. */
#ifndef SYN_CLIENT_STATE_H
#define SYN_CLIENT_STATE_H

#include "client/calls.h"
#include "client/compiling.h"
#include "client/incoming.h"
#include "client/link.h"
#include "client/peers.h"
#include "client/pending.h"
#include "client/questions.h"
#include "client/rebase.h"
#include "client/schema.h"
#include "client/script_errors.h"
#include "client/session.h"
#include "client/tickets.h"
#include "client/tracked.h"
#include "client/versions.h"
#include "client/view.h"
#include "interest/kept.h"
#include "wire/messages.h"
#include "world/edit.h"

struct syn_client {
    syn_world *world;
    syn_connect_options options; /**< Without its texts. */
    syn_rules rules;
    syn_client_schema schema;
    syn_client_session session;
    syn_client_link link;
    syn_pending pending;
    syn_incoming incoming;
    syn_rebase rebase;
    syn_peers peers;
    syn_client_errors errors;
    syn_client_compiling compiling;
    syn_tickets tickets;
    syn_client_view view;
    syn_questions questions;
    syn_client_calls calls;
    syn_client_versions versions;
    syn_kept *kept; /**< The world's. Its interest is the one that the server has last taken. */
};

#endif
