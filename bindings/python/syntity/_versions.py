"""The versions that a server keeps of a space."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timezone
from typing import TYPE_CHECKING

from . import _native
from ._connection import Ticket
from ._enums import VersionReason
from ._errors import StateError, wrong_argument

if TYPE_CHECKING:
    from ._world import World

_REASONS = {getattr(_native, f"SYN_VERSION_{reason.name}"): reason for reason in VersionReason}


@dataclass(frozen=True)
class Version:
    """A space as it once was. `size` is the bytes that it takes on the server.

    `name` is empty unless it is named. `user` saved it or restored over it. An automatic one has no
    user, and the time of its last edit.
    """

    id: int
    name: str
    user: str
    time: datetime
    size: int
    reason: VersionReason


VersionName = Version | int | str


def version_text(version: VersionName) -> str:
    given = version.id if isinstance(version, Version) else version
    if isinstance(given, bool) or not isinstance(given, (int, str)) or given == "":
        raise wrong_argument("version", "a Version, its id or its name", version)
    return str(given)


class VersionsTicket(Ticket):
    """A list of versions that the server will give."""

    __slots__ = ("_versions",)

    def __init__(self, world: World, number: int, subject: str) -> None:
        super().__init__(world, number, subject)
        self._versions: list[Version] | None = None

    @property
    def versions(self) -> list[Version]:
        """Newest first, once it is `done`. It raises if the server has refused."""
        if self.done and self._versions is not None:
            return self._versions
        raise self._error or StateError(f"{self._subject} has not been answered yet")

    def _take_answer(self) -> None:
        versions: list[Version] = []
        while found := _native.syn_world_get_version_at(self._world._resource, len(versions)):
            id, name, user, time, size, reason = found
            when = datetime.fromtimestamp(time, timezone.utc)
            versions.append(Version(id, name, user, when, size, _REASONS[reason]))
        self._versions = versions
