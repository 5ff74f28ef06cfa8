"""An interest holds through a relay, and through the loss of the server that owns the space."""

import os

import pytest
from cluster_support import Nats, cluster, find_nats, urls
from server_support import SCHEMAS, add_note, eventually, metric, names, note_of

from syntity import Interest

PATIENCE = 90


@pytest.mark.skipif(
    not find_nats() and os.environ.get("CI") != "true", reason="nats-server is not installed"
)
def test_views_outlast_the_owner(engine):
    with (
        Nats(1) as nats,
        cluster(nats, SCHEMAS) as servers,
        engine.connect(urls(servers, "s")) as builder,
    ):
        east, west = builder.ensure_entity("East"), builder.ensure_entity("West")
        east.add_component("Transform", position=(100, 0, 0))
        west.add_component("Transform", position=(-100, 0, 0))
        vase = add_note(builder, "Vase").entity
        vase.parent = west
        builder.flush()
        with (
            engine.connect(urls(servers, "s"), interest=Interest(subtrees=["East"])) as direct,
            engine.connect(urls(servers, "s", 1), interest=Interest()) as relayed,
        ):
            relayed.set_interest(Interest(near=west, radius=10))
            assert (names(direct), names(relayed)) == (["East"], ["Vase", "West"])
            assert [metric(server, "spaces") for server in servers] == [1, 0, 0]

            servers[0].kill()
            note_of(relayed, "Vase").count = 5
            vase.parent = east
            worlds = builder, direct, relayed
            views = [["East", "Vase", "West"], ["East", "Vase"], ["West"]]
            eventually(lambda: list(map(names, worlds)) == views, *worlds, timeout=PATIENCE)
            eventually(lambda: note_of(direct, "Vase").count == 5, *worlds)
            assert [found.parent_id for found in relayed.search("vase")] == [east.id]
