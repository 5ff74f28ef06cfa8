"""Assets: their URIs, and the part of `World` that uploads and fetches them."""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import overload

from . import _native
from ._convert import as_list, path_bytes
from ._errors import StateError, wrong_argument
from ._job import JOB_TIMEOUT, OnProgress, finished, job_options, report, warn_of_missing_assets
from ._world_base import WorldBase

#: An asset's bytes, or the file that has them. A str is neither, since it could be meant as either.
Source = bytes | bytearray | memoryview | os.PathLike[str]
_Start = Callable[..., _native.Resource]


def _read(
    source: Source, from_file: _Start, from_stream: _Start
) -> tuple[_Start, io.BytesIO | None]:
    """Gives what starts a job with this source, and what the job is then supplied from."""
    if isinstance(source, os.PathLike):
        return partial(from_file, path_bytes(source, "source")), None
    if not isinstance(source, (bytes, bytearray, memoryview)):
        raise wrong_argument("source", "bytes or a Path", source)
    data = bytes(source)
    return partial(from_stream, len(data)), io.BytesIO(data)


def asset_uri(source: Source) -> str:
    """Gives the URI that some bytes, or a file, would get as an asset. It needs no server."""
    start, stream = _read(source, _native.syn_job_asset_uri_file, _native.syn_job_asset_uri_stream)
    with finished(start, None, stream) as job:
        return _native.syn_job_get_result(job)


def _join(dependencies: Iterable[str]) -> str:
    uris = as_list(dependencies, "dependencies")
    for uri in uris:
        if not isinstance(uri, str) or not uri or "," in uri:
            raise wrong_argument("a dependency", "an asset's URI", uri)
    return ",".join(uris)


class WorldAssets(WorldBase):
    __slots__ = ()

    def upload_asset(
        self,
        source: Source,
        *,
        media_type: str = "",
        dependencies: Iterable[str] = (),
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> str:
        """Stores some bytes, or streams a file, as an asset of the space, and gives its URI.

        Nothing is sent if the space has it already. `dependencies` are the URIs of the assets that
        must live as long as this one. `timeout` is for how long nothing may move.
        """
        common = self._resource, media_type, _join(dependencies), job_options(timeout)
        start, stream = _read(
            source,
            partial(_native.syn_job_upload_asset_file, *common),
            partial(_native.syn_job_upload_asset_stream, *common),
        )
        with finished(start, on_progress, stream, self._stay_connected) as job:
            report(job, on_progress)
            return _native.syn_job_get_result(job)

    @overload
    def fetch_asset(
        self,
        uri: str,
        *,
        to: None = None,
        timeout: float | None = ...,
        on_progress: OnProgress | None = None,
    ) -> bytes: ...

    @overload
    def fetch_asset(
        self,
        uri: str,
        *,
        to: str | os.PathLike[str],
        timeout: float | None = ...,
        on_progress: OnProgress | None = None,
    ) -> None: ...

    def fetch_asset(
        self,
        uri: str,
        *,
        to: str | os.PathLike[str] | None = None,
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> bytes | None:
        """Gives an asset's bytes, checked against its URI, or raises `NotFoundError`.

        With `to` it streams them to that file, which is made or replaced only when they are right.
        """
        common = self._resource, uri, job_options(timeout)
        if to is None:
            start = partial(_native.syn_job_fetch_asset, *common)
        else:
            start = partial(_native.syn_job_fetch_asset_file, *common, path_bytes(to, "to"))
        with finished(start, on_progress, None, self._stay_connected) as job:
            report(job, on_progress)
            return _native.syn_job_take_bytes(job) if to is None else None

    def asset_url(self, uri: str, *, timeout: float | None = JOB_TIMEOUT) -> str:
        """Gives an http(s) URL of an asset for a loader. It holds no token, and lasts a day."""
        start = partial(_native.syn_job_asset_url, self._resource, uri, job_options(timeout))
        with finished(start, None, None, self._stay_connected) as job:
            return _native.syn_job_get_result(job)

    def _copy_assets(
        self,
        handle: int,
        destination: WorldAssets,
        timeout: float | None,
        on_progress: OnProgress | None,
    ) -> None:
        def keep_both() -> None:
            self._stay_connected()
            destination._stay_connected()

        worlds = self._resource, handle, destination._resource
        start = partial(_native.syn_job_copy_assets, *worlds, job_options(timeout))
        with finished(start, on_progress, None, keep_both) as job:
            warn_of_missing_assets(job, stacklevel=4)

    def _stay_connected(self) -> None:
        with contextlib.suppress(StateError):  # A transaction or a tick cannot poll.
            self._poll(0)
