"""What an import did."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._entity import Entity


@dataclass(frozen=True)
class Change:
    """What happened to one node: its name, a few words that may be none, and its entity's id."""

    node: str
    detail: str
    id: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.node!r}: {self.detail}" if self.detail else repr(self.node)


@dataclass
class ImportReport:
    """What an import did, or a dry run found that it would do.

    `kept` has the nodes where someone's work in the space won over a change in the file. Such a
    node may also be in `updated`. `source` is the model's asset. If `is_new_source`, the nodes now
    draw from it in place of an older one, which alone does not count them as updated. `root` is
    the entity above them all, or None after a dry run that would have made it.
    """

    name: str
    source: str
    is_new_source: bool = False
    root: Entity | None = None
    added: list[Change] = field(default_factory=list)
    updated: list[Change] = field(default_factory=list)
    removed: list[Change] = field(default_factory=list)
    kept: list[Change] = field(default_factory=list)
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"{self.name}: {len(self.added):,} added, {len(self.updated):,} updated, "
            f"{self.unchanged:,} unchanged, {len(self.removed):,} removed, {len(self.kept):,} kept"
            + (", with a new model file" if self.is_new_source else "")
        )
