"""Worlds: entities, ticks, scenes, events and the connection to a space."""

from __future__ import annotations

import array
import contextlib
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, fields, replace
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from . import _native
from ._bulk import ComponentList
from ._component import TYPE_NAME_CLASSES, Component, TypeName
from ._connection import (
    DEFAULT_TIMEOUT,
    ConnectionInfo,
    ConnectOptions,
    Peer,
    Ticket,
    read_connection,
    read_peers,
    recipient_number,
    seconds,
    slices,
)
from ._convert import (
    HANDLE_BYTES,
    Document,
    encode,
    flag,
    list_handles,
    message_text,
    one_or_many,
    override,
    plain,
    scene_bytes,
)
from ._documents import Documents, Schemas
from ._ending import DEFAULT_PATIENCE, leave, log_loss, patience_milliseconds, report_loss, watch
from ._entity import Entity
from ._enums import ConnectionState, Lifetime, to_number
from ._errors import (
    ArgumentError,
    ClosedError,
    Error,
    HandleError,
    SchemaError,
    StateError,
    WaitTimeoutError,
    wrong_argument,
)
from ._events import Event, EventChoice, event_mask, make_event
from ._exit_status import is_failure
from ._query import BoundQuery, Fields, Query, Rows, Terms
from ._reflection import ComponentType
from ._system import MAIN_QUERY, Step, System
from ._turns import task_check
from ._types import TypeTable, WorldTypes
from .typed import typed_class, untyped

if TYPE_CHECKING:
    from ._engine import Engine

_logger = logging.getLogger("syntity")

_LOG_LEVELS = {
    _native.SYN_LOG_DEBUG: logging.DEBUG,
    _native.SYN_LOG_INFO: logging.INFO,
    _native.SYN_LOG_WARNING: logging.WARNING,
    _native.SYN_LOG_ERROR: logging.ERROR,
}


@dataclass(frozen=True)
class ScriptLimits:
    """What each script may use, but for `total_ms`, which is for all scripts in one tick."""

    call_ms: int
    tick_ms: int
    total_ms: int
    memory_bytes: int
    stack_bytes: int
    call_depth: int
    messages: int
    creations: int


class World:
    """A set of entities, from `Engine.create_world` or `Engine.connect`.

    Leaving `with` closes it, and so does collecting it or ending the program. Each of those waits
    for its edits to be saved. Threads may share a world: their calls take turns, and the others
    wait while one is in a tick or a transaction.
    """

    __slots__ = (
        "__weakref__",
        "_destinations",
        "_dropped_tickets",
        "_engine",
        "_log_level",
        "_recorded",
        "_resource",
        "_systems",
        "_types",
        "_unknown_events",
    )

    def __init__(
        self,
        engine: Engine,
        *,
        events: EventChoice = False,
        max_events: int | None = None,
        unknown_events: bool = False,
    ) -> None:
        if not hasattr(engine, "_table"):
            raise wrong_argument("engine", "an Engine", engine)
        self._engine = engine
        self._resource = _native.syn_world_create(engine._resource, (max_events, unknown_events))
        self._types = WorldTypes(self._resource, engine._table)
        self._unknown_events = unknown_events
        self._systems: dict[int, System] = {}
        self._destinations: list[World] = []
        self._dropped_tickets: list[int] = []
        self._log_level = _native.SYN_LOG_OFF
        self._recorded = False
        self.record_events(events)
        self._forward_log()

    @property
    def engine(self) -> Engine:
        """The engine that it was made from. `types` also has what it has learnt since."""
        return self._engine

    @property
    def closed(self) -> bool:
        """Whether it was closed. Using it or its entities then raises `ClosedError`."""
        return not self._resource

    def close(self, *, discard: bool = False, timeout: float | None = DEFAULT_PATIENCE) -> None:
        """Undoes any open transaction, leaves the space as `disconnect` does, and frees the world.

        The world is closed even if this raises. Closing again does nothing.
        """
        seconds(timeout)
        if not flag(discard, "discard"):
            self._wait_for_destinations(timeout)
        with contextlib.suppress(ClosedError), self._resource:
            try:
                _native.syn_world_unwind(self._resource)
                self.disconnect(discard=discard, timeout=timeout)
            finally:
                self._systems.clear()
                try:
                    _native.syn_world_leave(self._resource, 0)  # Ctrl-C may have ended the wait.
                except Error as error:
                    log_loss(error)
                self._forward_log()
                _native.syn_world_destroy(self._resource)

    def __enter__(self) -> World:
        return self

    def __exit__(self, kind: object, raised: BaseException | None, traceback: object) -> None:
        try:
            self.close()
        except Error as error:
            if raised is None:
                raise
            # The exception on its way is not replaced.
            (log_loss if is_failure(raised) else report_loss)(error)

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("a World cannot be copied or pickled: use to_json() and load_json()")

    def __repr__(self) -> str:
        if self.closed:
            return "<World (closed)>"
        count = _native.syn_world_get_entities(self._resource, bytearray())
        return f"<World with {count} entities, {self.connection.state}>"

    # Types

    @property
    def types(self) -> list[ComponentType]:
        """The component types of its engine, its space and its scenes, now, by typeId."""
        return self._present_types().select(interfaces=False)

    @property
    def interfaces(self) -> list[ComponentType]:
        """The interfaces that it has now, by name."""
        return self._present_types().select(interfaces=True)

    def find_type(self, type: TypeName) -> ComponentType | None:
        """Gives the type or interface with this name, former name, id or typeId, or None."""
        return self._present_types().find(type)

    def get_type(self, type: TypeName) -> ComponentType:
        """Like `find_type`, but raises `NotFoundError` with the nearest name."""
        if found := self.find_type(type):
            return found
        name = type.type_id if isinstance(type, ComponentType) else untyped(type)
        type_id = _native.syn_world_find_type(self._resource, str(name))
        return self._present_types().by_id[type_id]

    def reflect(self) -> Engine:
        """Gives an engine with the types that it has now, to make other worlds with."""
        return self._engine._of(self._present_types())

    # Entities

    @property
    def entities(self) -> list[Entity]:
        """All of its entities."""
        return list(map(self._entity, list_handles(_native.syn_world_get_entities, self._resource)))

    @property
    def roots(self) -> list[Entity]:
        """The entities that have no parent."""
        handles = list_handles(_native.syn_entity_get_children, self._resource, 0)
        return list(map(self._entity, handles))

    def create_entity(
        self, name: str = "", parent: Entity | None = None, *, lifetime: str = Lifetime.PERSISTENT
    ) -> Entity:
        """Makes an entity with a new id. `lifetime` is "persistent", "session" or "local"."""
        place = self._entity_handle(parent, "parent"), to_number(Lifetime, lifetime, "lifetime")
        return self._entity(_native.syn_entity_create(self._resource, name, *place))

    def ensure_entity(
        self, key: str, parent: Entity | None = None, *, lifetime: str = Lifetime.PERSISTENT
    ) -> Entity:
        """Gives the entity whose id derives from `key`, and makes it, named `key`, if it is absent.

        Peers that ensure one key get one entity. `parent` counts only when it is made. It never
        finds one that is less shared or shorter-lived than `lifetime`: asking for a persistent one
        raises `StateError` while a session entity has the key.
        """
        place = self._entity_handle(parent, "parent"), to_number(Lifetime, lifetime, "lifetime")
        return self._entity(_native.syn_entity_ensure(self._resource, key, *place))

    def find_entity(self, name: str) -> Entity | None:
        """Finds an entity by name in constant time; of several, any one."""
        found = _native.syn_world_find_entity(self._resource, name)
        return self._entity(found) if found else None

    def find_entity_by_id(self, id: str) -> Entity | None:
        """Finds an entity by its 32 hexadecimal digits, in constant time."""
        parsed = _native.syn_world_parse_id(self._resource, id)
        found = _native.syn_world_find_entity_by_id(self._resource, parsed)
        return self._entity(found) if found else None

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Makes the edits in a `with` block take effect together or not at all, on the server too.

        An exception undoes them. So does a refused edit: if it was caught, leaving raises it again.
        Other threads that use the world wait until the block ends.
        """
        with self._resource as held:
            outer_check = held.check
            _native.syn_transaction_begin(held)
            try:
                try:
                    held.check = task_check()
                    yield
                finally:
                    held.take_over(0)  # A generator may be finished by another thread.
                    held.check = outer_check
            except BaseException:
                if held and not sys.is_finalizing():  # Or it has been undone already.
                    _native.syn_transaction_abort(held)
                    self._types.follow()  # The types of a scene go with it.
                raise
            _native.syn_transaction_commit(held)

    # Many at once

    def create_entities(
        self, count: int, types: Terms = (), *, lifetime: str = Lifetime.PERSISTENT
    ) -> Rows:
        """Makes `count` unnamed root entities, each with a component of every one of `types`."""
        given = one_or_many(types, "types", TYPE_NAME_CLASSES)
        kinds = [self.get_type(type) for type in given]
        total = plain(count)
        if isinstance(total, bool) or not isinstance(total, int) or not 0 <= total < 2**32:
            raise wrong_argument("count", f"an int from 0 to {2**32 - 1}", count)
        type_ids = array.array("Q", (kind.type_id for kind in kinds)).tobytes()
        entities = bytearray(total * HANDLE_BYTES)
        components = bytearray(total * HANDLE_BYTES * len(kinds))
        number = to_number(Lifetime, lifetime, "lifetime")
        _native.syn_bulk_create(self._resource, total, type_ids, number, entities, components)
        handles = memoryview(components).cast("Q")
        columns = (handles[i * total : (i + 1) * total] for i in range(len(kinds)))
        return Rows(self, Fields(kinds, given), memoryview(entities).cast("Q"), columns)

    def query(self, query: Query | TypeName, *more: TypeName) -> Rows:
        """Gives the rows of a `Query` now, or of the entities that have all the types named."""
        if not isinstance(query, Query):
            query = Query(read=[query, *more])
        elif more:
            raise ArgumentError("give either one Query or the names of types")
        with self._resource:  # The entities and each column are read by separate calls.
            bound = BoundQuery(self, query)
            try:
                return bound.rows(self)
            finally:
                bound.destroy(self)

    def list_components(self, components: Iterable[Component]) -> ComponentList:
        """Gathers components, of one type or several, for reading and writing in bulk."""
        return ComponentList._gather(self, components)

    # Scenes

    def to_json(self) -> str:
        """Writes all but its local entities as a canonical scene."""
        return _native.syn_scene_save(self._resource, 0)

    def load_json(self, scene: Document) -> None:
        """Merges a scene, keeping its ids. A Path is a file, and a str is JSON text."""
        _native.syn_scene_load(self._resource, scene_bytes(scene))
        self._forward_log()

    def instantiate(
        self,
        prefab: Document,
        parent: Entity | None = None,
        *,
        name: str | None = None,
        overrides: Mapping[str, object] | None = None,
    ) -> Entity:
        """Makes a scene's entities with new ids, and gives their root: all of it, or nothing.

        `overrides` maps paths below the root, such as "Arm/Bulb/Light.range", to values.
        """
        if not (overrides is None or isinstance(overrides, Mapping)):
            raise wrong_argument("overrides", "a mapping", overrides)
        root = _native.syn_scene_instantiate_with(
            self._resource,
            scene_bytes(prefab),
            self._entity_handle(parent, "parent"),
            None if name is None else encode(name, "name"),
            tuple(override(path, value) for path, value in (overrides or {}).items()),
        )
        return self._entity(root)

    # Ticks and systems

    def tick(self, dt: float) -> None:
        """Advances by `dt` seconds: receives, runs systems and scripts, then sends.

        An exception in a system ends the tick and is raised here. The world stays usable. Other
        threads that use the world wait until the tick ends.
        """
        self._forward_log()
        try:
            with self._resource:
                self._run_tick(dt)
        finally:
            if self._resource:  # A system may have closed the world.
                self._forward_log()

    @property
    def needs_tick(self) -> bool:
        """Whether a tick has work. An application may sleep while it has none."""
        return _native.syn_world_needs_tick(self._resource)

    def request_tick(self) -> None:
        """Makes `needs_tick` true until the next tick starts, as an animation would."""
        _native.syn_world_request_tick(self._resource)

    def insert_stage(
        self, name: str, *, before: str | None = None, after: str | None = None
    ) -> None:
        """Inserts a stage just before or just after another."""
        if before is not None and after is None:
            _native.syn_stage_insert(self._resource, name, _native.SYN_PLACE_BEFORE, before)
        elif after is not None and before is None:
            _native.syn_stage_insert(self._resource, name, _native.SYN_PLACE_AFTER, after)
        else:
            raise ArgumentError("give a stage either `before` or `after`")

    def add_system(
        self,
        function: Callable[[Step], object],
        query: Query | None = None,
        *,
        stage: str = "update",
        priority: int = 0,
        queries: Mapping[str, Query] | None = None,
        name: str | None = None,
    ) -> System:
        """Has each tick call `function(step)`, in `stage`, lowest priority first.

        The stages are "init" (once), "pre_update", "update", "post_update" and those inserted.
        `step.rows` has the rows of `query`, and `step.queries` those of `queries`, by name.
        """
        if not callable(function):
            raise wrong_argument("function", "callable", function)
        if not (queries is None or isinstance(queries, Mapping)):
            raise wrong_argument("queries", "a mapping", queries)
        named = dict(queries or {})
        if MAIN_QUERY in named:
            raise ArgumentError("each of `queries` needs a name")
        if query is not None:
            named = {MAIN_QUERY: query, **named}
        if name is None:
            name = getattr(function, "__name__", type(function).__name__)
        with self._resource:  # Another thread's tick must not meet half a system.
            handle = _native.syn_system_add(self._resource, name, stage, priority)
            system = self._systems[handle] = System(self, handle, name, function)
            try:
                for label, each in named.items():
                    system._queries[label] = BoundQuery(self, each, handle, label)
            except BaseException:
                system.remove()
                raise
        return system

    @property
    def script_limits(self) -> ScriptLimits:
        """The limits under which it runs scripts."""
        return ScriptLimits(*_native.syn_world_get_script_limits(self._resource))

    def set_script_limits(self, **limits: int) -> None:
        """Changes some of the fields of `script_limits`, for running scripts too."""
        names = [each.name for each in fields(ScriptLimits)]
        for name in limits.keys() - set(names):
            raise wrong_argument("a limit", "one of " + ", ".join(names), name)
        changed = astuple(replace(self.script_limits, **limits))
        _native.syn_world_set_script_limits(self._resource, changed)

    # Events and messages

    def record_events(self, kinds: EventChoice = True) -> None:
        """Chooses the events to keep from now on: True for all, False for none, or some kinds."""
        mask = event_mask(kinds)
        _native.syn_world_set_event_mask(self._resource, mask)
        self._recorded |= mask != 0

    def read_events(self) -> list[Event]:
        """Takes the unread events, oldest first."""
        events = []
        while raw := _native.syn_world_next_event(self._resource):
            event = make_event(self, raw)
            # The change of a property that has been retired since is unknown data by now.
            if event.key is None or event.property or self._unknown_events:
                events.append(event)
        if not self._recorded:
            raise StateError("this world records no events: pass events=True when you make it")
        return events

    def post_message(
        self, name: str, parameters: object = None, *, to: Peer | int | str = "all"
    ) -> None:
        """Sends a message to "all" peers, this one included, or to one.

        `parameters` is a str, or becomes JSON. It keeps its order with writes, and is not stored.
        """
        text = message_text(parameters)
        _native.syn_post_message(self._resource, 0, recipient_number(to), name, text)

    # The connection

    def connect(
        self,
        url: str,
        *,
        name: str = "",
        token: str = "",
        run_scripts: bool = False,
        headless: bool = False,
        reconnect: bool = True,
        dynamic_components: bool = True,
        own_events: bool = True,
        must_exist: bool = False,
        send_rate: int | None = None,
        ca_file: str | os.PathLike[str] = "",
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Ticket:
        """Joins a space, once, while the world holds only local entities.

        `name` is what other peers see. `run_scripts` runs Local scripts and offers to run the
        others, and `headless` asks to be preferred for that. `dynamic_components` restates
        components in events as authority moves. `own_events` reports this world's edits as events.
        `must_exist` raises NotFoundError in place of making the space.
        `send_rate` is the most batches a second. `ca_file` has the roots to trust for wss://.
        """
        options = ConnectOptions(
            send_rate=send_rate,
            run_scripts=run_scripts,
            headless=headless,
            reconnect=reconnect,
            dynamic_components=dynamic_components,
            own_events=own_events,
            must_exist=must_exist,
            name=name,
            token=token,
            ca_file=ca_file,
        )
        packed = options.pack()

        def request() -> int:
            ticket = _native.syn_world_connect(self._resource, url, packed)
            watch(self, url)
            return ticket

        return Ticket._ask(self, "joining the space", request, wait, timeout)

    def disconnect(
        self, *, discard: bool = False, timeout: float | None = DEFAULT_PATIENCE
    ) -> None:
        """Waits for the edits to be saved, then ends the session. The world can still be read.

        It raises if an edit was not saved: for a refusal that no flush has raised, or when the
        save has made no progress for `timeout` seconds. `discard` drops the edits that have not
        been sent, and neither waits nor raises.
        """
        patience = patience_milliseconds(timeout)
        if flag(discard, "discard"):
            _native.syn_world_abandon(self._resource)
        else:
            self._wait_for_destinations(timeout)
            leave(self, patience)
            self._types.follow()

    def set_token(self, token: str) -> None:
        """Renews the token, for this connection and later ones."""
        _native.syn_world_set_token(self._resource, token)

    @property
    def connection(self) -> ConnectionInfo:
        """How it stands with its server now."""
        return read_connection(self._resource)

    @property
    def peers(self) -> list[Peer]:
        """The peers in its space, itself included."""
        return read_peers(self._resource)

    def flush(self, *, wait: bool = True, timeout: float | None = DEFAULT_TIMEOUT) -> Ticket:
        """Returns once the server has saved every edit so far, or raises the first refusal."""
        if flag(wait, "wait"):
            self._wait_for_destinations(timeout, is_flush=True)
        request = partial(_native.syn_world_flush, self._resource)
        return Ticket._ask(self, "the flush", request, wait, timeout)

    def sync(self, *, wait: bool = True, timeout: float | None = DEFAULT_TIMEOUT) -> Ticket:
        """Returns once all that the server has saved by now is here."""
        request = partial(_native.syn_world_sync, self._resource)
        return Ticket._ask(self, "the sync", request, wait, timeout)

    def publish_schemas(
        self,
        documents: Schemas,
        *,
        loosen: bool = False,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Ticket:
        """Changes the space's schema, and returns once it is saved and this world has it.

        It takes the admin role. `documents` are as for `Engine`, and what they leave out is kept.
        An error in them raises `SchemaError`, and a breaking change `ConflictError`. `loosen`
        lets a type that does not replicate start to.
        """
        given = Documents(documents, "documents")

        def request() -> int:
            try:
                return _native.syn_world_publish_schemas(
                    self._resource, given.resource, loosen, given.report
                )
            except SchemaError as error:
                raise given.explain(error) from None

        ticket = Ticket._ask(self, "the publication", request, wait, timeout)
        given.warn()
        return ticket

    def purge(
        self,
        type: TypeName,
        key: int | None = None,
        *,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Ticket:
        """Erases a type's components from the space, or with `key` one property's values.

        The typeId or key can then be given a new meaning. It takes the admin role, and cannot be
        undone. The world need not know a typeId.
        """
        subject = self._resource, self._type_id(type)
        if key is None:
            request = partial(_native.syn_world_purge_type, *subject)
        else:
            request = partial(_native.syn_world_purge_key, *subject, key)
        return Ticket._ask(self, "the purge", request, wait, timeout)

    def poll(self) -> None:
        """Sends and receives, with no tick and no wait."""
        self._poll(0)

    def wait_until(
        self, condition: Callable[[], object], timeout: float | None = DEFAULT_TIMEOUT
    ) -> None:
        """Sends and receives, with no tick, until `condition()` is true."""
        if not callable(condition):
            raise wrong_argument("condition", "callable", condition)
        for milliseconds in slices(timeout):
            if condition():
                return
            if self.connection.state in (ConnectionState.OFFLINE, ConnectionState.CLOSED):
                raise self.connection.error or StateError("the world is not connected")
            self._poll(milliseconds)
        if not condition():
            raise WaitTimeoutError(f"the condition was not met within {timeout} s")

    # For the rest of the package

    def _present_types(self) -> TypeTable:
        with self._resource:  # A closed world is refused.
            return self._types.follow()

    def _entity(self, handle: int) -> Entity:
        return Entity(self, self._resource, handle)

    def _component(self, handle: int, type_id: int | None, asked: object = None) -> Component:
        """Wraps a component that is of a type, or of an interface, or of any type for None.

        If what it was `asked` for by is a typed class, the wrapper is of that class.
        """
        typed = None if asked is None else typed_class(asked)
        ready = None if typed or type_id is None else self._types.classes.get(type_id)
        if ready is None or ready._type.is_interface:
            ready = self._types.class_of(self._concrete_type(handle, type_id), typed)
        return ready(self, self._resource, handle)

    def _concrete_type(self, handle: int, type_id: int | None) -> int:
        """Gives an interface only for a component that is gone."""
        kind = None if type_id is None else self._types.last_known.get(type_id)
        if kind and not kind.is_interface:
            return kind.type_id
        self._types.follow()
        try:
            return _native.syn_component_get_info(self._resource, handle)[2]
        except HandleError:
            if type_id is None or type_id not in self._types.last_known:
                raise
            return type_id

    def _entity_handle(self, entity: Entity | None, parameter: str) -> int:
        if entity is None:
            return 0
        if not isinstance(entity, Entity):
            raise wrong_argument(parameter, "an Entity or None", entity)
        if entity.world is not self:  # The library tells by a random stamp. This is exact.
            raise HandleError("the handle is that of an entity of another world")
        return entity._handle

    def _type_id(self, type: TypeName) -> int:
        """Gives the id for a name. The library checks numbers where they are used."""
        type = untyped(type)
        if not isinstance(type, str):
            return type.type_id if isinstance(type, ComponentType) else type
        return _native.syn_world_find_type(self._resource, type)

    def _format_id(self, id: tuple[int, int]) -> str:
        return _native.syn_world_format_id(self._resource, id)

    def _run_tick(self, dt: float) -> None:
        begun = True
        try:
            try:  # Inside the outer one, since Ctrl-C is raised just as a call returns.
                _native.syn_world_tick_begin(self._resource, dt)
            except Error:
                begun = False
                raise
            while self._resource and (handle := _native.syn_world_tick_next(self._resource)):
                self._types.follow()
                self._systems[handle]._run(float(dt))
        finally:
            if begun and self._resource:
                _native.syn_world_tick_end(self._resource)
                self._types.follow()

    def _wait_for_destinations(self, timeout: float | None, *, is_flush: bool = False) -> None:
        """What was moved away stays here until its destination, which must poll, has saved it.

        A flush must fail if the time runs out. Leaving goes on, and reports what has stayed.
        """
        destinations, self._destinations = self._destinations, []
        for destination in destinations:
            try:
                if destination.connection.unsaved_bytes:
                    destination.sync(timeout=timeout)
            except BaseException as raised:
                is_late = is_flush and isinstance(raised, WaitTimeoutError)
                if is_late or not isinstance(raised, Error):
                    self._destinations += destinations
                    raise
                # The destination's own flush tells of its failure, and the subtree stays here.

    def _poll(self, milliseconds: int) -> None:
        with self._resource:  # No other thread may use a name between the two.
            _native.syn_world_poll(self._resource, milliseconds)
            self._types.follow()
        self._forward_log()

    def _forward_log(self) -> None:
        """Hands kept lines to `logging`, and keeps from now on those that it wants."""
        while line := _native.syn_world_next_log(self._resource):
            _logger.log(_LOG_LEVELS[line[0]], "%s", line[1])
        debugging = _logger.isEnabledFor(logging.DEBUG)
        wanted = _native.SYN_LOG_DEBUG if debugging else _native.SYN_LOG_INFO
        if wanted != self._log_level:
            _native.syn_world_keep_log(self._resource, wanted)
            self._log_level = wanted
