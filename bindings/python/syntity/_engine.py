"""Engines: schema documents in, a fixed set of component types out."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace as replace_fields
from functools import partial
from pathlib import Path
from typing import Any

from . import _native
from ._component import TypeName
from ._connection import DEFAULT_TIMEOUT, ConnectOptions
from ._convert import Document, as_list, scene_bytes
from ._documents import Documents, Schemas
from ._enums import Role
from ._errors import SchemaError, SchemaWarning
from ._events import EventChoice
from ._interest import Interest
from ._job import (
    JOB_TIMEOUT,
    ImportSummary,
    OnProgress,
    finished,
    job_options,
    open_scene,
    pieces_of,
    replace_file,
    summary_of,
    warn_of_missing_assets,
)
from ._reflection import ComponentType, Diagnostic, read_diagnostics
from ._types import TypeTable
from ._versions import VersionName
from ._world import World


class Engine:
    """The built-in component types and those of `schemas`. Immutable, and safe between threads.

    Each of `schemas` is a Path to a file, JSON text, parsed JSON or a `Url`. Errors raise one
    `SchemaError` that lists them all, unless `skip_invalid` drops the components that have them.
    What is left to say comes as a `SchemaWarning`, and stays in `diagnostics`.
    """

    __slots__ = ("__weakref__", "_diagnostics", "_resource", "_table")

    def __init__(self, schemas: Schemas = (), *, skip_invalid: bool = False) -> None:
        documents = Documents(schemas, "schemas")
        try:
            self._resource = _native.syn_engine_create(
                documents.resource, (skip_invalid,), documents.report
            )
        except SchemaError as error:
            raise documents.explain(error) from None
        self._diagnostics = read_diagnostics(documents.report)
        self._table = TypeTable(self._resource)
        documents.warn()

    @classmethod
    def _of(cls, table: TypeTable) -> Engine:
        engine = cls.__new__(cls)
        engine._resource, engine._diagnostics, engine._table = table.resource, (), table
        return engine

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The warnings, and the errors of the components that `skip_invalid` dropped."""
        return self._diagnostics

    @property
    def types(self) -> list[ComponentType]:
        """The component types, by typeId."""
        return self._table.select(interfaces=False)

    @property
    def interfaces(self) -> list[ComponentType]:
        """The interfaces, by name."""
        return self._table.select(interfaces=True)

    def find_type(self, type: TypeName) -> ComponentType | None:
        """Gives the type or interface with this name, namespaced id or typeId, or None."""
        return self._table.find(type)

    def get_type(self, type: TypeName) -> ComponentType:
        """Like `find_type`, but raises `NotFoundError` with the nearest name."""
        found = self.find_type(type)
        if found is not None:
            return found
        with self.create_world() as world:  # Only a world keeps a message.
            return world.get_type(type)

    def to_json(self) -> str:
        """All schemas as one normalised document, which makes an equal engine."""
        return _native.syn_engine_to_json(self._resource)

    def create_world(
        self,
        *,
        events: EventChoice = False,
        max_events: int | None = None,
        unknown_events: bool = False,
    ) -> World:
        """Makes an empty, offline world. `events` is as for `World.record_events`.

        With `unknown_events`, they tell of types and keys that the world lacks too.
        """
        return World(self, events=events, max_events=max_events, unknown_events=unknown_events)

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
        events: EventChoice = False,
        max_events: int | None = None,
        unknown_events: bool = False,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> World:
        """Joins the space at `ws://host:port/space`, and gives its world once it has loaded.

        The options are those of `create_world` and `World.connect`.
        """
        world = self.create_world(
            events=events, max_events=max_events, unknown_events=unknown_events
        )
        try:
            world.connect(
                url,
                interest=interest,
                name=name,
                token=token,
                user=user,
                role=role,
                groups=groups,
                run_scripts=run_scripts,
                headless=headless,
                reconnect=reconnect,
                dynamic_components=dynamic_components,
                own_events=own_events,
                must_exist=must_exist,
                send_rate=send_rate,
                ca_file=ca_file,
                timeout=timeout,
            )
        except BaseException:
            world.close()
            raise
        return world

    def export_space(
        self,
        url: str,
        *,
        visible: bool = False,
        omit_assets: bool = False,
        version: VersionName | None = None,
        name: str = "",
        token: str = "",
        user: str = "",
        role: Role | str | None = None,
        groups: Iterable[str] = (),
        ca_file: str | os.PathLike[str] = "",
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> str:
        """Gives all that the server stores of a space as a scene, or raises `NotFoundError`.

        What this engine has no schema for is kept by typeId and key. `timeout` is for each answer
        of the server. `on_progress` is called at each step, and several times a second. Where read
        rules exist it takes an admin, or `visible`, which leaves out what this user may not read.
        The scene has its assets, unless `omit_assets`; each that is missing gives a warning.
        An admin may export a `version` in place of the present.
        """
        connect = ConnectOptions(
            name=name, token=token, user=user, role=role, groups=groups, ca_file=ca_file
        ).pack()
        options = job_options(timeout, visible=visible, omit_assets=omit_assets, version=version)
        start = partial(_native.syn_job_export, self._resource, url, connect, options)
        with finished(start, on_progress) as job:
            scene = "".join(pieces_of(job, on_progress))
            warn_of_missing_assets(job)
            return scene

    def export_space_to(
        self,
        url: str,
        path: str | os.PathLike[str],
        *,
        visible: bool = False,
        omit_assets: bool = False,
        version: VersionName | None = None,
        name: str = "",
        token: str = "",
        user: str = "",
        role: Role | str | None = None,
        groups: Iterable[str] = (),
        ca_file: str | os.PathLike[str] = "",
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> None:
        """Like `export_space`, but streams the scene to a file that only you can read.

        It replaces an old file only when the new one is whole.
        """
        connect = ConnectOptions(
            name=name, token=token, user=user, role=role, groups=groups, ca_file=ca_file
        ).pack()
        options = job_options(timeout, visible=visible, omit_assets=omit_assets, version=version)
        start = partial(_native.syn_job_export, self._resource, url, connect, options)
        with finished(start, on_progress) as job:
            replace_file(path, pieces_of(job, on_progress))
            warn_of_missing_assets(job)

    def import_space(
        self,
        url: str,
        scene: Document,
        *,
        replace: bool = False,
        dry_run: bool = False,
        must_exist: bool = False,
        name: str = "",
        token: str = "",
        user: str = "",
        role: Role | str | None = None,
        groups: Iterable[str] = (),
        ca_file: str | os.PathLike[str] = "",
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> ImportSummary:
        """Loads a scene's persistent entities into a space, all or none. A `Path` is streamed.

        `replace` makes the space exactly the scene, which takes the admin role. `dry_run` has the
        server judge the import and undo it. `must_exist` raises `NotFoundError` in place of making
        the space. This engine says which types do not replicate. The rest is as for `export_space`.
        """
        connect = ConnectOptions(
            name=name,
            token=token,
            user=user,
            role=role,
            groups=groups,
            ca_file=ca_file,
            must_exist=must_exist,
        )
        options = connect.pack(), job_options(timeout, replace=replace, dry_run=dry_run)
        if isinstance(scene, os.PathLike) and Path(scene).is_file():
            with open_scene(scene) as file:
                size = os.fstat(file.fileno()).st_size
                start = partial(_native.syn_job_import_stream, self._resource, url, *options, size)
                with finished(start, on_progress, file) as job:
                    return summary_of(job)
        start = partial(_native.syn_job_import, self._resource, url, *options, scene_bytes(scene))
        with finished(start, on_progress) as job:
            return summary_of(job)

    def copy_space(
        self,
        from_url: str,
        to_url: str,
        *,
        dry_run: bool = False,
        must_exist: bool = False,
        name: str = "",
        token: str = "",
        to_token: str | None = None,
        user: str = "",
        role: Role | str | None = None,
        groups: Iterable[str] = (),
        ca_file: str | os.PathLike[str] = "",
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> ImportSummary:
        """Makes the space at `to_url` exactly the one at `from_url`, with its assets.

        It takes the admin role. The two may be on different servers, and `to_token` is for the
        destination if `token` is not. The rest is as for `import_space`.
        """
        source = ConnectOptions(
            name=name,
            token=token,
            user=user,
            role=role,
            groups=as_list(groups, "groups"),
            ca_file=ca_file,
            must_exist=must_exist,
        )
        destination = source if to_token is None else replace_fields(source, token=to_token)
        spaces = from_url, source.pack(), to_url, destination.pack()
        options = job_options(timeout, dry_run=dry_run)
        start = partial(_native.syn_job_copy, self._resource, *spaces, options)
        with finished(start, on_progress) as job:
            return summary_of(job)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Engine with {len(self.types)} component types>"


def _unpickle(schemas: str) -> Engine:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SchemaWarning)  # The original has given them.
        return Engine(schemas)
