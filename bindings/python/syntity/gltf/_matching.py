"""Finds which node of a new file was which in the last one.

glTF gives a node no identity, and exporters renumber them. So nodes are paired by what they
still have in common, the surest sign first.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from ._nodes import Node
from ._poses import AT_REST, IDENTITY, Vector, compose, multiply


class _Signs(NamedTuple):
    uid: str
    name: str
    mesh: str
    mesh_name: str
    has_own_name: bool
    has_own_mesh: bool
    is_posed: bool
    pose: Vector
    place: Vector
    children: tuple[tuple[str, str], ...]


class _Rule(NamedTuple):
    """Pairs nodes whose key is equal and true: if each is alone with it, or else in their order."""

    key: Callable[[_Signs], Hashable]
    in_order: bool = False


_ANYWHERE_FIRST = [
    _Rule(lambda node: node.uid),
    # Before names, since some exporters number those too.
    _Rule(lambda node: node.has_own_mesh and (node.mesh, node.place)),
    _Rule(lambda node: node.has_own_name and node.name),
]
_SIBLINGS = [
    _Rule(lambda node: (node.name, node.mesh, node.pose, node.children), in_order=True),
    _Rule(lambda node: (node.name, node.mesh, node.pose)),
    _Rule(lambda node: (node.name, node.mesh)),
    _Rule(lambda node: node.name and (node.name, node.pose)),
    _Rule(lambda node: node.name),
    _Rule(lambda node: (node.mesh, node.pose, node.children)),
    _Rule(lambda node: (node.mesh or node.is_posed) and (node.mesh, node.pose)),
    _Rule(lambda node: node.mesh_name and (node.mesh_name, node.pose)),
    _Rule(lambda node: node.children and (node.mesh, node.children)),
]
_ANYWHERE_LATER = [
    _Rule(lambda node: (node.name or node.mesh) and (node.name, node.mesh, node.place)),
    _Rule(lambda node: node.mesh and (node.mesh, node.place)),
    _Rule(lambda node: node.has_own_mesh and node.mesh),
    _Rule(lambda node: node.name and (node.name, node.mesh)),
]
_SIBLINGS_LAST = [
    *_SIBLINGS,
    _Rule(lambda node: (node.name, node.mesh, node.pose), in_order=True),
    _Rule(lambda node: (node.name, node.pose)),
    _Rule(lambda node: (node.name, node.mesh), in_order=True),
    _Rule(lambda node: node.name, in_order=True),
]


def match(old: list[Node], new: list[Node]) -> dict[int, int]:
    """Gives the index in `old` of each node of `new` that was there."""
    if not old:
        return {}
    pairing = _Pairing(_Tree(old), _Tree(new))
    pairing.anywhere(_ANYWHERE_FIRST)
    steps: list[Callable[[], None]] = [
        lambda: pairing.among_siblings(_SIBLINGS),
        pairing.by_children,
        lambda: pairing.anywhere(_ANYWHERE_LATER),
        lambda: pairing.among_siblings(_SIBLINGS_LAST),
    ]
    # Each new pair may give the surer steps more to go by.
    step = 0
    while step < len(steps) and pairing.old.single and pairing.new.single:
        before = len(pairing.pairs)
        steps[step]()
        step = 0 if len(pairing.pairs) > before else step + 1
    return pairing.pairs


class _Tree:
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.single = set(range(len(nodes)))
        self.children: defaultdict[int | None, list[int]] = defaultdict(list)
        poses = [compose(*node.pose) for node in nodes]
        places: dict[int | None, Vector] = {None: IDENTITY}
        for at, node in enumerate(nodes):
            self.children[node.parent].append(at)
            places[at] = multiply(places[node.parent], poses[at])
        names, meshes = Counter(node.name for node in nodes), Counter(node.mesh for node in nodes)
        self.signs = [
            _Signs(
                node.uid,
                node.name,
                node.mesh,
                node.mesh_name,
                has_own_name=bool(node.name) and names[node.name] == 1,
                has_own_mesh=bool(node.mesh) and meshes[node.mesh] == 1,
                is_posed=node.pose != AT_REST,
                pose=_rounded(poses[at]),
                place=_rounded(places[at]),
                children=tuple(sorted((nodes[i].name, nodes[i].mesh) for i in self.children[at])),
            )
            for at, node in enumerate(nodes)
        ]

    def group(self, members: Iterable[int], rule: _Rule) -> dict[Hashable, list[int]]:
        groups = defaultdict(list)
        for at in members:
            if at in self.single and (key := rule.key(self.signs[at])):
                groups[key].append(at)
        return groups


class _Pairing:
    def __init__(self, old: _Tree, new: _Tree) -> None:
        self.old, self.new = old, new
        self.pairs: dict[int, int] = {}

    def anywhere(self, rules: list[_Rule]) -> None:
        self._apply(rules, sorted(self.old.single), sorted(self.new.single))

    def among_siblings(self, rules: list[_Rule]) -> None:
        self._apply(rules, self.old.children[None], self.new.children[None])
        for at in range(len(self.new.nodes)):
            if at in self.pairs:
                self._apply(rules, self.old.children[self.pairs[at]], self.new.children[at])

    def by_children(self) -> None:
        """Pairs two parents where one has most of the children that the other had."""
        for at in sorted(self.new.single, reverse=True):
            known = [self.pairs[child] for child in self.new.children[at] if child in self.pairs]
            for before, count in Counter(self.old.nodes[i].parent for i in known).most_common(1):
                if before is None or before not in self.old.single:
                    continue
                staying = sum(child not in self.old.single for child in self.old.children[before])
                is_alike = bool(self.old.nodes[before].mesh) == bool(self.new.nodes[at].mesh)
                if is_alike and 2 * count > max(len(known), staying):
                    self._pair(before, at)

    def _apply(self, rules: list[_Rule], old: list[int], new: list[int]) -> None:
        for rule in rules:
            if self.old.single.isdisjoint(old) or self.new.single.isdisjoint(new):
                return
            old_groups = self.old.group(old, rule)
            for key, group in self.new.group(new, rule).items():
                before = old_groups.get(key, [])
                if rule.in_order or len(before) == len(group) == 1:
                    for pair in zip(before, group, strict=False):
                        self._pair(*pair)

    def _pair(self, before: int, at: int) -> None:
        self.pairs[at] = before
        self.old.single.remove(before)
        self.new.single.remove(at)


def _rounded(matrix: Vector) -> Vector:
    """An exporter's last digits vary."""
    return tuple(round(lane, 3) for lane in matrix)
