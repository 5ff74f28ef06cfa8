"""One component, described in JSON, used from four languages and a script: `./dev demo`.

It fails unless every line that it prints is true, so it is also a test.
"""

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


def show(speaker: str, line: str, *, expect: str = "") -> None:
    print(f"{speaker:<11} {line}", flush=True)
    if expect not in line:
        sys.exit(f"That is wrong. It should say: {expect}")


def make_amp(engine: syntity.Engine, url: str) -> None:
    with engine.connect(url, run_scripts=True) as world:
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


def run_peer(language: str, command: list[str | Path], url: str, expect: str) -> None:
    peer = subprocess.run([*command, url, SCHEMA], stdout=subprocess.PIPE, text=True, timeout=60)
    if peer.returncode != 0:
        sys.exit(f"The {language} peer failed.")
    show(language, peer.stdout.strip(), expect=expect)


def run_peers(url: str) -> str:
    """Gives the values that the peers leave behind."""
    seen = "gain 0.5, level 0.6, mode 0"
    run_peer("C", [BUILD / "samples/peer"], url, f"sees {seen}; sets gain to 0.75")
    seen = "gain 0.75, level 0.6, mode 0"

    # Without a .NET SDK, ./dev has already said that it leaves C# out.
    if "csharp" in os.environ["SYNTITY_BINDINGS"]:
        peer = BUILD / "csharp/peer/Peer.dll"
        run_peer("C#", ["dotnet", peer], url, f"sees {seen}; sets mode to 1")
        seen = "gain 0.75, level 0.6, mode 1"

    peer = SAMPLES / "javascript/peer.mjs"
    run_peer("JavaScript", ["node", peer], url, f"sees {seen}; sets position to 1, 2, 3")
    return f"{seen}, position 1, 2, 3"


def describe_amp(engine: syntity.Engine, url: str) -> str:
    with engine.connect(url) as world:
        amp = world.find_entity("Amp")
        if amp is None:
            return "no Amp"
        [effect] = amp.get_components(EFFECT)
        [transform] = amp.get_components("Transform")
        [script] = amp.get_components("Script")
        position = ", ".join(f"{lane:g}" for lane in transform.position)
        values = f"gain {effect.gain:g}, level {effect.level:g}, mode {effect.mode}"
        source = "the script" if script.scriptSource == SCRIPT else "another script"
        return f"{values}, position {position} and {source}"


def main() -> None:
    engine = syntity.Engine(schemas=[SCHEMA])
    with syntity.testing.Server(schemas=[SCHEMA]) as server:
        url = server.url("studio")
        show("Server", f"starts at {url}")
        make_amp(engine, url)
        values = run_peers(url)

        server.kill()
        server.start()
        show("Server", "is killed without warning, and started again")
        found = describe_amp(engine, url)
        show("Python", f"still finds {found}", expect=f"{values} and the script")


if __name__ == "__main__":
    main()
