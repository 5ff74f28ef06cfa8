"""One component, described in JSON, used from four languages and a script: `./dev demo`.

It fails unless every line that it prints is true, so it is also a test.
"""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import syntity
import syntity.testing

SAMPLES = Path(__file__).resolve().parent
SCHEMA = SAMPLES / "effects.json"
BUILD = Path(os.environ["SYNTITY_BUILD_DIR"])
EFFECT = "DistortionAudioEffect"
SCRIPT = "ThisEntity.getDistortionAudioEffectComponents()[0].level += 0.1"
TONE = {"key": 3, "name": "tone", "type": "float", "defaultValue": 0.5}


def show(speaker: str, line: str, *, expect: str = "") -> None:
    print(f"{speaker:<11} {line}", flush=True)
    if expect not in line:
        sys.exit(f"That is wrong. It should say: {expect}")


def make_amp(world: syntity.World) -> syntity.Component:
    amp = world.create_entity("Amp")
    amp.add_component("Transform")
    effect = amp.add_component(EFFECT)
    effect.gain = 0.5
    show("Python", f"loads {SCHEMA.name}, adds a {EFFECT} to Amp, sets gain to {effect.gain:g}")

    try:
        effect.gain = 2
        outcome = "accepted"
    except syntity.ValidationError as error:
        outcome = f"refused: {error}"
    show("Python", f"a gain of 2 is {outcome}", expect="refused")

    before = effect.level
    amp.add_component("Script").scriptSource = SCRIPT
    world.tick(1 / 60)
    world.flush()
    show("Script", f"raises level from {before:g} to {effect.level:g}", expect="0.5 to 0.6")
    return effect


class Peers(contextlib.ExitStack):
    """Programs that make their edit, and then stay connected until the effect has a tone."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self._running: dict[str, subprocess.Popen[str]] = {}

    def start(self, language: str, command: list[str | Path], expect: str) -> None:
        words = [*command, self._url, SCHEMA, "tone"]
        peer = self.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
        self.callback(peer.kill)
        self._running[language] = peer
        show(language, peer.stdout.readline().strip() if peer.stdout else "", expect=expect)

    def finish(self, expect: str) -> None:
        for language, peer in self._running.items():
            show(language, peer.communicate(timeout=60)[0].strip(), expect=expect)
            if peer.returncode != 0:
                sys.exit(f"The {language} peer failed.")


def start_peers(peers: Peers) -> str:
    """Gives the values that the peers leave behind."""
    seen = "gain 0.5, level 0.6, mode 0"
    peers.start("C", [BUILD / "samples/peer"], f"sees {seen}; sets gain to 0.75")
    seen = "gain 0.75, level 0.6, mode 0"

    # Without a .NET SDK, ./dev has already said that it leaves C# out.
    if "csharp" in os.environ["SYNTITY_BINDINGS"]:
        peer = BUILD / "csharp/peer/Peer.dll"
        peers.start("C#", ["dotnet", peer], f"sees {seen}; sets mode to 1")
        seen = "gain 0.75, level 0.6, mode 1"

    peer = SAMPLES / "javascript/peer.mjs"
    peers.start("JavaScript", ["node", peer], f"sees {seen}; sets position to 1, 2, 3")
    return f"{seen}, tone 0.5, position 1, 2, 3"


def add_tone(effect: syntity.Component) -> None:
    [schema] = json.loads(SCHEMA.read_bytes())
    schema["properties"].append(TONE)
    effect.world.publish_schemas(schema)
    line = f"publishes a new property while all stay connected, and now has tone {effect.tone:g}"
    show("Python", line, expect="tone 0.5")


def describe_amp(url: str) -> str:
    with syntity.Engine().connect(url) as world:
        amp = world.find_entity("Amp")
        if amp is None:
            return "no Amp"
        [effect] = amp.get_components(EFFECT)
        [transform] = amp.get_components("Transform")
        [script] = amp.get_components("Script")
        position = ", ".join(f"{lane:g}" for lane in transform.position)
        values = ", ".join(f"{name} {value:g}" for name, value in effect.get_properties().items())
        source = "the script" if script.scriptSource == SCRIPT else "another script"
        return f"{values}, position {position} and {source}"


def main() -> None:
    engine = syntity.Engine(schemas=[SCHEMA])
    with syntity.testing.Server(schemas=[SCHEMA]) as server:
        url = server.url("studio")
        show("Server", f"starts at {url}")
        with engine.connect(url, run_scripts=True) as world, Peers(url) as peers:
            effect = make_amp(world)
            values = start_peers(peers)
            add_tone(effect)
            peers.finish(expect="now has tone 0.5")

        server.kill()
        server.start()
        show("Server", "is killed without warning, and started again")
        found = describe_amp(url)
        show(
            "Python", f"with no schema file, still finds {found}", expect=f"{values} and the script"
        )


if __name__ == "__main__":
    main()
