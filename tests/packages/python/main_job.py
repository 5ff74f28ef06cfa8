"""The main job, as a user of the installed package writes it: main_job.py [URL]

With no URL it uses a server of its own, which speaks TLS if the folder has a key.pem.
"""

import sys
from pathlib import Path

import syntity
from syntity.testing import Server

engine = syntity.Engine(schemas=[Path("effects.json")])


def edit(url: str, ca_file: str = "") -> None:
    with engine.connect(url, run_scripts=True, ca_file=ca_file) as world:
        amp = world.create_entity("Amp")
        effect = amp.add_component("DistortionAudioEffect")
        effect.gain = 0.5
        try:
            effect.gain = 2
        except syntity.ValidationError:
            print("refused")
        source = "ThisEntity.getDistortionAudioEffectComponents()[0].level = 0.75"
        amp.add_component("Script").scriptSource = source
        world.sync()
        world.tick(1 / 60)
        world.flush()


def show(url: str, ca_file: str) -> None:
    with engine.connect(url, ca_file=ca_file) as world:
        (amp,) = world.entities
        (effect,) = amp.get_components("DistortionAudioEffect")
        print(url.partition(":")[0], amp.name, effect.gain, effect.level)


def use_own_server() -> None:
    secure = Path("key.pem").exists()
    arguments = ["--tls-cert", "certificate.pem", "--tls-key", "key.pem"] if secure else []
    ca_file = "certificate.pem" if secure else ""
    with Server(schemas=[Path("effects.json")], arguments=arguments) as server:
        edit(server.url(), ca_file)
        server.restart()
        show(server.url(), ca_file)


if len(sys.argv) > 1:
    edit(sys.argv[1])
else:
    use_own_server()
