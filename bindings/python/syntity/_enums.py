"""The C API's enumerations. A member equals its name in lower case, and either may be given."""

from __future__ import annotations

from enum import Enum
from typing import TypeVar

from . import _native
from ._errors import wrong_argument

_Member = TypeVar("_Member", bound="_Named")


class _Named(str, Enum):
    """A str that also has a number in C."""

    def __str__(self) -> str:
        return str.__str__(self)


class Lifetime(_Named):
    """How long an entity lasts, and who sees it."""

    PERSISTENT = "persistent"
    SESSION = "session"
    LOCAL = "local"


class ValueType(_Named):
    """The type of a property, as schemas spell it."""

    BOOL = "bool"
    INT = "int"
    FLOAT = "float"
    STRING = "string"
    VEC2 = "vec2"
    VEC3 = "vec3"
    VEC4 = "vec4"
    MAP = "stringToStringMap"
    DOUBLE = "double"
    BYTES = "bytes"
    BOOL_LIST = "bool[]"
    INT_LIST = "int[]"
    FLOAT_LIST = "float[]"
    STRING_LIST = "string[]"
    VEC2_LIST = "vec2[]"
    VEC3_LIST = "vec3[]"
    VEC4_LIST = "vec4[]"
    DOUBLE_LIST = "double[]"


class Severity(_Named):
    """The weight of a diagnostic."""

    WARNING = "warning"
    ERROR = "error"


class EventKind(_Named):
    """What an event tells of."""

    OVERFLOW = "overflow"
    ENTITY_CREATED = "entity_created"
    ENTITY_DESTROYED = "entity_destroyed"
    PARENT_CHANGED = "parent_changed"
    NAME_CHANGED = "name_changed"
    COMPONENT_ADDED = "component_added"
    COMPONENT_REMOVED = "component_removed"
    PROPERTY_CHANGED = "property_changed"
    MESSAGE = "message"
    ACTION = "action"
    AUTHORITY_GAINED = "authority_gained"
    AUTHORITY_LOST = "authority_lost"
    AUTHORITY_CHANGED = "authority_changed"
    PEER_JOINED = "peer_joined"
    PEER_LEFT = "peer_left"
    REFUSED = "refused"
    CONNECTION = "connection"
    SCRIPT_ERROR = "script_error"
    SCHEMA_CHANGED = "schema_changed"


class EventOrigin(_Named):
    """Who caused an event."""

    LOCAL = "local"
    SCRIPT = "script"
    PEER = "peer"
    ROLLBACK = "rollback"


class EventCause(_Named):
    """Why an event was raised. AUTHORITY restates a component: nothing is new."""

    EDIT = "edit"
    SNAPSHOT = "snapshot"
    AUTHORITY = "authority"
    SCHEMA = "schema"
    INTEREST = "interest"


class ConnectionState(_Named):
    """How a world stands with its server."""

    OFFLINE = "offline"
    CONNECTING = "connecting"
    CONNECTED = "connected"
    RECONNECTING = "reconnecting"
    CLOSED = "closed"


class Role(_Named):
    """What a peer's token allows."""

    READ = "read"
    VISIT = "visit"
    WRITE = "write"
    ADMIN = "admin"


class VersionReason(_Named):
    """Why a version was made. RESTORE is what a restore or a replacing import took away."""

    NAMED = "named"
    AUTOMATIC = "automatic"
    RESTORE = "restore"


class Deed(_Named):
    """What a peer may or may not do with an entity. READ and WRITE are about one type."""

    READ = "read"
    WRITE = "write"
    RENAME = "rename"
    MOVE = "move"
    DESTROY = "destroy"
    ADD_CHILD = "add_child"


class JobStep(_Named):
    """What a job is doing."""

    LOADING = "loading"
    APPLYING = "applying"
    SENDING = "sending"
    WRITING = "writing"
    HASHING = "hashing"
    UPLOADING = "uploading"
    FETCHING = "fetching"


PREFIXES: dict[type[_Named], str] = {
    Lifetime: "SYN_LIFETIME_",
    ValueType: "SYN_VALUE_",
    Severity: "SYN_SEVERITY_",
    EventKind: "SYN_EVENT_",
    EventOrigin: "SYN_ORIGIN_",
    EventCause: "SYN_CAUSE_",
    ConnectionState: "SYN_CONNECTION_",
    Role: "SYN_ROLE_",
    Deed: "SYN_DEED_",
    JobStep: "SYN_JOB_",
}

_NUMBERS: dict[type[_Named], dict[str, int]] = {
    kind: {member.value: getattr(_native, prefix + member.name) for member in kind}
    for kind, prefix in PREFIXES.items()
}


def to_number(kind: type[_Named], given: str, parameter: str) -> int:
    """Gives the number in C of a member, or of its name."""
    numbers = _NUMBERS[kind]
    if not isinstance(given, str) or given not in numbers:
        raise wrong_argument(parameter, "one of " + ", ".join(map(repr, numbers)), given)
    return numbers[given]


def members_by_number(kind: type[_Member]) -> dict[int, _Member]:
    return {number: kind(name) for name, number in _NUMBERS[kind].items()}
