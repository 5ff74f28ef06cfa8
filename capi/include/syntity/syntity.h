/* The whole Syntity API. Its conventions are in base.h. */
#ifndef SYNTITY_SYNTITY_H
#define SYNTITY_SYNTITY_H

#include "syntity/access.h"
#include "syntity/allocator.h"
#include "syntity/authority.h"
#include "syntity/base.h"
#include "syntity/bulk.h"
#include "syntity/call.h"
#include "syntity/change.h"
#include "syntity/component.h"
#include "syntity/connection.h"
#include "syntity/encoding.h"
#include "syntity/engine.h"
#include "syntity/entity.h"
#include "syntity/event.h"
#include "syntity/interest.h"
#include "syntity/interpolation.h"
#include "syntity/job.h"
#include "syntity/merge.h"
#include "syntity/message.h"
#include "syntity/property.h"
#include "syntity/query.h"
#include "syntity/reflection.h"
#include "syntity/report.h"
#include "syntity/scene.h"
#include "syntity/script.h"
#include "syntity/system.h"
#include "syntity/unknown.h"
#include "syntity/value.h"
#include "syntity/world.h"

#endif
