"""The part of `World` that saves and restores versions, and deletes its space. It is for admins."""

from __future__ import annotations

from functools import partial
from typing import Literal, overload

from . import _native
from ._connection import Ticket
from ._job import JOB_TIMEOUT
from ._versions import Version, VersionName, VersionsTicket, version_text
from ._world_base import WorldBase


class WorldVersions(WorldBase):
    __slots__ = ()

    def save_version(
        self, name: str, *, wait: bool = True, timeout: float | None = JOB_TIMEOUT
    ) -> Ticket:
        """Has the server keep the space as it is now, until an admin deletes that version.

        It raises `ConflictError` if the name is taken.
        """
        request = partial(_native.syn_world_save_version, self._resource, name)
        return Ticket._ask(self._as_world, "the saving of a version", request, wait, timeout)

    @overload
    def versions(
        self, *, wait: Literal[True] = ..., timeout: float | None = ...
    ) -> list[Version]: ...
    @overload
    def versions(self, *, wait: Literal[False]) -> VersionsTicket: ...
    def versions(
        self, *, wait: bool = True, timeout: float | None = JOB_TIMEOUT
    ) -> list[Version] | VersionsTicket:
        """Asks the server for the named and the automatic versions, newest first."""
        request = partial(_native.syn_world_list_versions, self._resource)
        ticket = VersionsTicket._ask(self._as_world, "the list of versions", request, wait, timeout)
        return ticket.versions if wait else ticket

    def restore_version(
        self, version: VersionName, *, wait: bool = True, timeout: float | None = JOB_TIMEOUT
    ) -> Ticket:
        """Makes the space's persistent entities those of a version, for every peer.

        The schema stays as it is. What this replaces becomes a version first.
        """
        request = partial(_native.syn_world_restore_version, self._resource, version_text(version))
        return Ticket._ask(self._as_world, "the restore", request, wait, timeout)

    def delete_version(
        self, version: VersionName, *, wait: bool = True, timeout: float | None = JOB_TIMEOUT
    ) -> Ticket:
        """Deletes a version of any kind."""
        request = partial(_native.syn_world_delete_version, self._resource, version_text(version))
        return Ticket._ask(self._as_world, "the deletion of a version", request, wait, timeout)

    def delete_space(self, *, wait: bool = True, timeout: float | None = JOB_TIMEOUT) -> Ticket:
        """Erases the space with its versions and assets, which cannot be undone.

        The connection of every peer then closes for good, this world's too.
        """
        request = partial(_native.syn_world_delete_space, self._resource)
        return Ticket._ask(self._as_world, "the deletion of the space", request, wait, timeout)
