"""Other peers' edits, played back a little late so that their motion is even."""

from __future__ import annotations

from typing import Any

from . import _native
from ._component import Component, PropertyName
from ._errors import HandleError, wrong_argument
from ._world import World


class Interpolator:
    """Smooths the floats and vectors that other peers write. It never changes the world.

    `delay` is how many seconds behind the server it plays. Allow for two of the sender's updates.
    """

    __slots__ = ("_world", "delay")

    def __init__(self, world: World, delay: float = 0.1) -> None:
        if not isinstance(world, World):
            raise wrong_argument("world", "a World", world)
        self._world = world
        self.delay = delay

    @property
    def time(self) -> float:
        """The server time that is on show: its clock, less the delay."""
        return self._world.connection.server_time - self.delay

    def get(self, component: Component, property: PropertyName, time: float | None = None) -> Any:
        """A property as it was at `time`, which is `self.time` unless given.

        It is followed from the first call, so call this in each frame.
        """
        return _native.syn_interpolate(
            self._world._resource,
            self._handle_of(component),
            component._key(property),
            self.time if time is None else time,
            self.delay,
        )

    def skip(self, component: Component) -> None:
        """Goes to the component's current values at once, as for a teleport."""
        _native.syn_skip_interpolation(self._world._resource, self._handle_of(component))

    def _handle_of(self, component: Component) -> int:
        if not isinstance(component, Component):
            raise wrong_argument("component", "a Component", component)
        if component.world is not self._world:
            raise HandleError("the handle is that of a component of another world")
        return component._handle
