"""Joins a space, makes an amplifier, and lets an entity script turn it up.

syntity serve --schemas samples/effects.json
python3 samples/python/peer.py ws://127.0.0.1:7420/studio samples/effects.json
"""

import sys
from pathlib import Path

import syntity

SCRIPT = "ThisEntity.getDistortionAudioEffectComponents()[0].level = 0.6"


def main(url: str, schema: Path) -> None:
    engine = syntity.Engine(schemas=[schema])
    with engine.connect(url, name="Python", run_scripts=True) as world:
        amp = world.ensure_entity("Amp")
        amp.ensure_component("Transform")
        fx = amp.ensure_component("DistortionAudioEffect")
        fx.gain = 0.5
        print(f"sets gain to {fx.gain:g}")

        try:
            fx.gain = 2
        except syntity.ValidationError as error:
            print(f"is refused a gain of 2: {error}")

        amp.ensure_component("Script").scriptSource = SCRIPT
        world.sync()  # The server names the peer that runs the script.
        world.tick(1 / 60)
        print(f"sees level {fx.level:g}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"usage: {sys.argv[0]} URL SCHEMA")
    main(sys.argv[1], Path(sys.argv[2]))
