"""Jobs: exporting, importing and copying a space, and moving assets."""

from __future__ import annotations

import contextlib
import math
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from . import _native
from ._connection import SLICE_MILLISECONDS, STATES, seconds
from ._enums import ConnectionState, JobStep, members_by_number
from ._errors import MissingAssetWarning, SceneError, wrong_argument
from ._versions import VersionName, version_text

#: The seconds that a job waits for each answer of the server, unless it is given a `timeout`.
JOB_TIMEOUT = _native.SYN_JOB_TIMEOUT_MS / 1000

_FOR_EVER = 2**32 - 1
_STEPS = members_by_number(JobStep)


@dataclass(frozen=True)
class ImportSummary:
    """What an import did, or a dry run found that it would do. The first five count entities.

    `skipped` are the session and local ones, and `skipped_components` are of types that do not
    replicate. `is_new_space` says that there was no such space before.
    """

    created: int
    changed: int
    destroyed: int
    unchanged: int
    skipped: int
    skipped_components: int
    is_new_space: bool


@dataclass(frozen=True)
class JobProgress:
    """How far a job is.

    `is_dry_run` is also true in the dry run that comes before an import makes a space. The bytes
    are those of what is being hashed, sent or fetched, roughly, and the total is 0 while it is
    unknown. `fraction` is how much of the step is done.
    """

    step: JobStep
    state: ConnectionState
    is_dry_run: bool
    sent_bytes: int
    total_bytes: int
    fraction: float
    _job: _native.Resource = field(repr=False, compare=False)

    def set_token(self, token: str) -> None:
        """Renews the job's token."""
        _native.syn_job_set_token(self._job, token)


OnProgress = Callable[[JobProgress], object]


def job_options(
    timeout: float | None,
    *,
    replace: bool = False,
    dry_run: bool = False,
    visible: bool = False,
    omit_assets: bool = False,
    version: VersionName | None = None,
) -> tuple[object, ...]:
    """The fields of syn_job_options."""
    milliseconds = max(1, math.ceil(min(seconds(timeout) * 1000, _FOR_EVER)))
    text = "" if version is None else version_text(version)
    return milliseconds, replace, dry_run, visible, omit_assets, text.encode(errors="surrogatepass")


def report(job: _native.Resource, on_progress: OnProgress | None) -> tuple[int, int]:
    """Gives the offset and the size of the piece that the job wants."""
    step, state, is_dry_run, sent, total, fraction, offset, size = _native.syn_job_get_progress(job)
    if on_progress is not None:
        on_progress(
            JobProgress(_STEPS[step], STATES[state], is_dry_run, sent, total, fraction, job)
        )
    return offset, size


@contextlib.contextmanager
def finished(
    start: Callable[[], _native.Resource],
    on_progress: OnProgress | None,
    source: BinaryIO | None = None,
    after_poll: Callable[[], None] = lambda: None,
) -> Iterator[_native.Resource]:
    """Starts a job, and gives it once it has succeeded. A streamed one reads `source`."""
    if not (on_progress is None or callable(on_progress)):
        raise wrong_argument("on_progress", "callable", on_progress)
    job = start()
    try:
        while not _native.syn_job_poll(job, SLICE_MILLISECONDS):
            after_poll()
            offset, size = report(job, on_progress)
            if source is not None and size:
                source.seek(offset)
                _native.syn_job_supply(job, source.read(size))
        yield job
    finally:
        _native.syn_job_destroy(job)


def warn_of_missing_assets(job: _native.Resource, stacklevel: int = 3) -> None:
    """By default at the line that called the caller."""
    index = 0
    while uri := _native.syn_job_get_missing_asset_at(job, index):
        warnings.warn(MissingAssetWarning(uri), stacklevel=stacklevel)
        index += 1


def summary_of(job: _native.Resource) -> ImportSummary:
    warn_of_missing_assets(job, stacklevel=4)
    return ImportSummary(*_native.syn_job_get_summary(job))


def open_scene(path: os.PathLike[str]) -> BinaryIO:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise SceneError(f"cannot read the scene: {error}") from error


def pieces_of(job: _native.Resource, on_progress: OnProgress | None) -> Iterator[str]:
    """The scene of an export that has succeeded."""
    while (piece := _native.syn_job_next_text(job)) is not None:
        yield piece
        report(job, on_progress)


def replace_file(path: str | os.PathLike[str], pieces: Iterator[str]) -> None:
    """The file is the old one or the new one, whenever this is interrupted."""
    descriptor, draft = tempfile.mkstemp(dir=Path(path).parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    except BaseException:
        Path(draft).unlink()
        raise
