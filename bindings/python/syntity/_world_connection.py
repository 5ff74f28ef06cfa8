"""The part of `World` that joins a space, waits for its server and leaves."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from . import _native
from ._component import TypeName
from ._connection import (
    DEFAULT_TIMEOUT,
    ConnectionInfo,
    ConnectOptions,
    Peer,
    Ticket,
    read_connection,
    read_peers,
    slices,
)
from ._convert import (
    flag,
)
from ._documents import Documents, Schemas
from ._ending import DEFAULT_PATIENCE, leave, patience_milliseconds, watch
from ._enums import ConnectionState, Role
from ._errors import (
    Error,
    SchemaError,
    StateError,
    WaitTimeoutError,
    wrong_argument,
)
from ._interest import Interest
from ._world_view import WorldView

if TYPE_CHECKING:
    pass


class WorldConnection(WorldView):
    __slots__ = ()

    def connect(
        self,
        url: str,
        *,
        interest: Interest | None = None,
        name: str = "",
        token: str = "",
        user: str = "",
        role: Role | str | None = None,
        groups: Iterable[str] = (),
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

        With an `interest` it gets only that part, as after `set_interest`.
        `name` is what other peers see. `run_scripts` runs Local scripts and offers to run the
        others, and `headless` asks to be preferred for that. `dynamic_components` restates
        components in events as authority moves. `own_events` reports this world's edits as events.
        `user`, `role` and `groups` name an identity to act as, which takes an admin's token or a
        server with no secret. With a user or a group, the role is "write" unless given.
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
            user=user,
            role=role,
            groups=groups,
            ca_file=ca_file,
        )
        packed = options.pack()

        def request() -> int:
            # A second `connect` is refused, and must leave the view as it is.
            if interest is not None and self.connection.state == ConnectionState.OFFLINE:
                self.set_interest(interest)
            ticket = _native.syn_world_connect(self._resource, url, packed)
            watch(self._as_world, url)
            return ticket

        return Ticket._ask(self._as_world, "joining the space", request, wait, timeout)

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
            leave(self._as_world, patience)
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
        return Ticket._ask(self._as_world, "the flush", request, wait, timeout)

    def sync(self, *, wait: bool = True, timeout: float | None = DEFAULT_TIMEOUT) -> Ticket:
        """Returns once all that the server has saved by now is here."""
        request = partial(_native.syn_world_sync, self._resource)
        return Ticket._ask(self._as_world, "the sync", request, wait, timeout)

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

        ticket = Ticket._ask(self._as_world, "the publication", request, wait, timeout)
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
        return Ticket._ask(self._as_world, "the purge", request, wait, timeout)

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
