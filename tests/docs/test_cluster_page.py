"""docs/cluster.md's configuration and commands, with its three machines on loopback."""

from itertools import product

from cluster_support import find_nats, free_ports
from manual import examples

import syntity

PAGE = "docs/cluster.md"


def start_nats(terminal):
    (configuration,) = examples(PAGE, "conf")
    addresses = [f"10.0.0.{node}:{port}" for node, port in product((1, 2, 3), (4222, 6222))]
    for address, port in zip(addresses, free_ports(len(addresses)), strict=True):
        terminal.replacements[address] = f"127.0.0.1:{port}"
    nodes = []
    for node in (1, 2, 3):
        text = configuration.replace("listen: 10.0.0.1", f"listen: 10.0.0.{node}")
        text = text.replace("n1", f"n{node}").replace("/var/lib/nats", f"nats{node}")
        assert "10.0.0." not in terminal.adapt(text)
        (terminal.folder / f"{node}.conf").write_text(terminal.adapt(text))
        nodes.append(terminal.start(f"'{find_nats()}' --config {node}.conf"))
    for node in nodes:
        node.await_output("JetStream cluster new metadata leader|Self is new JetStream cluster")


def test_a_space_moves_to_a_cluster(terminal):
    serve, move = examples(PAGE, "sh")
    start_nats(terminal)
    terminal.run("syntity token --new-secret > secret")
    token = terminal.run("syntity token --secret-file secret --user ada --space studio").strip()
    for name in "ab":
        terminal.replacements[f"wss://{name}.example.com"] = terminal.serve(serve)

    with syntity.Engine().connect(f"{terminal.serve('syntity serve')}/studio") as world:
        amp = world.create_entity("Amp").id
    terminal.environment["SYNTITY_TOKEN"] = token
    terminal.run(move)
    with syntity.Engine().connect(
        terminal.adapt("wss://b.example.com/studio"), token=token
    ) as world:
        assert [entity.id for entity in world.entities] == [amp]
