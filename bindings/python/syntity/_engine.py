"""Engines: schema documents in, a fixed set of component types out."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any

from . import _native
from ._component import Component, TypeName, class_for
from ._connection import DEFAULT_TIMEOUT, ConnectOptions, seconds
from ._convert import Document, document_bytes, one_or_many, path_bytes, scene_bytes
from ._errors import NotFoundError, SchemaError, SchemaWarning, describe
from ._events import EventChoice
from ._job import JOB_TIMEOUT, ImportSummary, OnProgress, finished, job_options, open_scene, pieces_of, replace_file
from ._reflection import ComponentType, Diagnostic, read_diagnostics, read_types
from ._world import World
from .typed import TypedComponent, join_classes, untyped

_MOST_MILLISECONDS = 2**31 - 1


@dataclass(frozen=True)
class Url:
    """A schema document at an http(s) URL, or a server's own schemas at its ws(s) address."""

    url: str
    _: KW_ONLY
    token: str = field(default="", repr=False)
    ca_file: str | os.PathLike[str] = ""
    timeout: float = DEFAULT_TIMEOUT


Schemas = Document | Url | Iterable[Document | Url]


class Engine:
    """The built-in component types and those of `schemas`. Immutable, and safe between threads.

    Each of `schemas` is a Path to a file, JSON text, parsed JSON or a `Url`. Errors raise one
    `SchemaError` that lists them all, unless `skip_invalid` drops the components that have them.
    What is left to say comes as a `SchemaWarning`, and stays in `diagnostics`.
    """

    __slots__ = ("__weakref__", "_classes", "_diagnostics", "_names", "_resource", "_types")

    def __init__(self, schemas: Schemas = (), *, skip_invalid: bool = False) -> None:
        documents = _native.syn_documents_create()
        single = (str, bytes, bytearray, os.PathLike, Mapping, Url)
        sources = one_or_many(schemas, "schemas", single)
        for index, source in enumerate(sources):
            _add_document(documents, source, f"schemas[{index}]")
        report = _native.syn_report_create()
        try:
            self._resource = _native.syn_engine_create(documents, (skip_invalid,), report)
        except SchemaError:
            error = SchemaError(_native.syn_report_get_text(report).rstrip() + _path_hint(sources))
            error.diagnostics = read_diagnostics(report)
            raise error from None
        self._diagnostics = read_diagnostics(report)
        self._types = {kind.type_id: kind for kind in read_types(self._resource)}
        self._classes: dict[object, type[Component]] = {}
        self._names: dict[str, int] = {}
        if self._diagnostics:
            warnings.warn(_native.syn_report_get_text(report).rstrip(), SchemaWarning, stacklevel=2)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The warnings, and the errors of the components that `skip_invalid` dropped."""
        return self._diagnostics

    @property
    def types(self) -> list[ComponentType]:
        """The component types, by typeId."""
        return [kind for kind in self._types.values() if not kind.is_interface]

    @property
    def interfaces(self) -> list[ComponentType]:
        """The interfaces, by name."""
        return [kind for kind in self._types.values() if kind.is_interface]

    def find_type(self, type: TypeName) -> ComponentType | None:
        """Gives the type or interface with this name, namespaced id or typeId, or None."""
        type = untyped(type)
        if isinstance(type, ComponentType):
            return self._types.get(type.type_id)
        try:
            if isinstance(type, str):
                return self._types[_native.syn_engine_find_type(self._resource, type)]
            return self._types[_native.syn_engine_get_type(self._resource, type)[1]]
        except NotFoundError:
            return None

    def get_type(self, type: TypeName) -> ComponentType:
        """Like `find_type`, but raises `NotFoundError` with the nearest name."""
        found = self.find_type(type)
        if found is not None:
            return found
        with self.create_world() as world:  # Only a world keeps a message.
            name = type.type_id if isinstance(type, ComponentType) else untyped(type)
            return self._types[_native.syn_world_find_type(world._resource, str(name))]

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

        With `unknown_events`, they tell of types and keys that the engine lacks too.
        """
        return World(self, events=events, max_events=max_events, unknown_events=unknown_events)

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
                name=name,
                token=token,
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
        name: str = "",
        token: str = "",
        ca_file: str | os.PathLike[str] = "",
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> str:
        """Gives all that the server stores of a space as a scene, or raises `NotFoundError`.

        What this engine has no schema for is kept by typeId and key. `timeout` is for each answer
        of the server. `on_progress` is called at each step, and several times a second.
        """
        connect = ConnectOptions(name=name, token=token, ca_file=ca_file).pack()
        start = partial(_native.syn_job_export, self._resource, url, connect, job_options(timeout))
        with finished(start, on_progress) as job:
            return "".join(pieces_of(job, on_progress))

    def export_space_to(
        self,
        url: str,
        path: str | os.PathLike[str],
        *,
        name: str = "",
        token: str = "",
        ca_file: str | os.PathLike[str] = "",
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> None:
        """Like `export_space`, but streams the scene to a file that only you can read.

        It replaces an old file only when the new one is whole.
        """
        connect = ConnectOptions(name=name, token=token, ca_file=ca_file).pack()
        start = partial(_native.syn_job_export, self._resource, url, connect, job_options(timeout))
        with finished(start, on_progress) as job:
            replace_file(path, pieces_of(job, on_progress))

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
        ca_file: str | os.PathLike[str] = "",
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> ImportSummary:
        """Loads a scene's persistent entities into a space, all or none. A `Path` is streamed.

        `replace` makes the space exactly the scene, which takes the admin role. `dry_run` has the
        server judge the import and undo it. `must_exist` raises `NotFoundError` in place of making
        the space. This engine says which types do not replicate. The rest is as for `export_space`.
        """
        connect = ConnectOptions(name=name, token=token, ca_file=ca_file, must_exist=must_exist)
        options = connect.pack(), job_options(timeout, replace=replace, dry_run=dry_run)
        if isinstance(scene, os.PathLike) and os.path.isfile(scene):
            with open_scene(scene) as file:
                size = os.fstat(file.fileno()).st_size
                start = partial(_native.syn_job_import_stream, self._resource, url, *options, size)
                with finished(start, on_progress, file) as job:
                    return ImportSummary(*_native.syn_job_get_summary(job))
        start = partial(_native.syn_job_import, self._resource, url, *options, scene_bytes(scene))
        with finished(start, on_progress) as job:
            return ImportSummary(*_native.syn_job_get_summary(job))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Engine with {len(self.types)} component types>"

    def _component_class(self, type_id: int) -> type[Component]:
        found = self._classes.get(type_id)
        return found or self._classes.setdefault(type_id, class_for(self._types[type_id]))

    def _typed_class(self, type_id: int, typed: type[TypedComponent]) -> type[Component]:
        key = (type_id, typed)
        found = self._classes.get(key)
        return found or self._classes.setdefault(
            key, join_classes(typed, self._component_class(type_id))
        )


def _unpickle(schemas: str) -> Engine:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SchemaWarning)  # The original has given them.
        return Engine(schemas)


def _add_document(documents: _native.Resource, source: Document | Url, name: str) -> None:
    if isinstance(source, Url):
        _download(documents, source)
    elif isinstance(source, os.PathLike):
        _native.syn_documents_add_file(documents, path_bytes(source, name))
    else:
        _native.syn_documents_add(documents, name, document_bytes(source, name))


def _download(documents: _native.Resource, source: Url) -> None:
    """Downloads in a thread, since the call cannot be cut into slices that would notice Ctrl-C."""
    options = ConnectOptions(token=source.token, ca_file=source.ca_file).pack()
    milliseconds = max(1, int(min(seconds(source.timeout) * 1000, _MOST_MILLISECONDS)))
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(
                _native.syn_documents_add_url(documents, source.url, options, milliseconds)
            )
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="syntity-download", daemon=True).start()
    outcome.result()


def _path_hint(sources: list[object]) -> str:
    """Explains the likeliest slip: a file's name or a URL given as a str."""
    for source in sources:
        if isinstance(source, str) and source.startswith(
            ("http://", "https://", "ws://", "wss://")
        ):
            return f"\nA str is JSON text. To download, pass syntity.Url({describe(source)})."
        if isinstance(source, str) and source.endswith(".json"):
            return f"\nA str is JSON text. To read a file, pass Path({describe(source)})."
    return ""
