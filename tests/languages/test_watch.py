"""An editor saves a schema under `syntity publish --watch`, and running programs follow."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import syntity
import syntity.testing

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
BUILD = Path(os.environ["SYNTITY_BUILD_DIR"])
PEERS = [
    [BUILD / "samples/peer"],
    ["dotnet", BUILD / "csharp/peer/Peer.dll"],
    ["node", SAMPLES / "javascript/peer.mjs"],
]
SCRIPT = """
var fx = ThisEntity.getDistortionAudioEffectComponents()[0];
fx.level = 0;
ThisEntity.subscribeToMessage("look", function () { fx.level = fx.tone; });
"""


@contextlib.contextmanager
def running(*words):
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_saved_property_reaches_every_language_and_a_script(tmp_path):
    original = SAMPLES / "effects.json"
    watched = tmp_path / "effects.json"
    watched.write_bytes(original.read_bytes())
    with contextlib.ExitStack() as stack:
        url = stack.enter_context(syntity.testing.Server()).url()
        stack.enter_context(running("syntity", "publish", url, watched, "--watch"))
        world = stack.enter_context(syntity.Engine().connect(url, run_scripts=True))
        world.wait_until(lambda: world.find_type("DistortionAudioEffect"))
        amp = world.create_entity("Amp")
        fx = amp.add_component("DistortionAudioEffect")
        amp.add_component("Script").scriptSource = SCRIPT
        world.wait_until(lambda: world.tick(0) or fx.level == 0)
        world.flush()
        peers = [stack.enter_context(running(*peer, url, original, "tone")) for peer in PEERS]
        assert all(peer.stdout.readline().startswith("sees") for peer in peers)

        # As editors do, it writes another file and renames that.
        [schema] = json.loads(original.read_bytes())
        schema["properties"].append(
            {"key": 3, "name": "tone", "type": "float", "defaultValue": 0.125}
        )
        (tmp_path / "saving").write_text(json.dumps(schema))
        (tmp_path / "saving").replace(watched)

        world.wait_until(lambda: "tone" in fx)
        assert fx.tone == 0.125
        for peer in peers:
            assert (peer.communicate(timeout=60)[0], peer.returncode) == ("now has tone 0.125\n", 0)
        amp.post_message("look")
        world.wait_until(lambda: world.tick(0) or fx.level == 0.125)
