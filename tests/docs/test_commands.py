"""The manual's shell commands do what their pages say."""

import json
import os
import shutil
import ssl
import sys
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import pytest
from manual import ROOT, examples, read
from server_support import make_certificate

import syntity


def commands(page, heading):
    (block,) = examples(page, "sh", heading)
    return block


def names_in(scene):
    return [entity["name"] for entity in json.loads(scene)["entities"]]


@pytest.fixture
def engine(terminal):
    return syntity.Engine(schemas=[terminal.folder / "effects.json"])


@pytest.fixture
def studio(terminal, engine):
    """A world in the space that the manual names, with an amp whose script says that it runs."""
    address = terminal.serve(commands("docs/server.md", "Running a server"))
    with engine.connect(f"{address}/studio") as world:
        amp = world.create_entity("Amp")
        amp.add_component("DistortionAudioEffect", gain=0.5)
        amp.add_component("Script", scriptSource="CSP.Log('running')")
        world.flush()
        (terminal.folder / "studio.json").write_text(world.to_json())
        yield world


def test_the_readme_has_the_commands_that_ci_runs():
    typed = [line.split("#")[0].strip() for line in commands("README.md", None).splitlines()]
    assert set(typed) <= set(read(".ci/run").splitlines())


def test_check(terminal):
    assert terminal.run(commands("docs/cli.md", "check")) == "ok: 9 components\n"


def test_schemas(terminal):
    terminal.run(commands("docs/cli.md", "schemas"))
    engine = syntity.Engine(schemas=[terminal.folder / "all.json"])
    assert engine.get_type(808).name == "DistortionAudioEffect"
    assert engine.get_type("LightSource").type_id >= 60000


def test_diff(terminal, studio):
    git = "git -c user.name=Test -c user.email=test@example.com"
    terminal.run(f"git init -q -b main && git add effects.json && {git} commit --no-gpg-sign -m A")
    file = terminal.folder / "effects.json"
    file.write_text(json.dumps([*json.loads(file.read_text()), {"typeId": 7, "reserved": True}]))
    first, second = map(terminal.run, commands("docs/cli.md", "diff").splitlines())
    assert "1 safe" in first
    assert first == second


@pytest.mark.parametrize("place", [("docs/cli.md", "gen"), ("docs/typed-code.md", "Typed code")])
def test_gen(terminal, place):
    terminal.run(commands(*place))
    code = (terminal.folder / "Assets/Generated/Components.cs").read_text()
    assert "struct DistortionAudioEffect" in code


def test_init_and_the_readme_that_it_writes(terminal):
    terminal.run(commands("docs/cli.md", "init"))
    terminal.folder /= "porch"
    assert (terminal.folder / "README.md").read_text() == read("cli/starter/README.md")
    terminal.replacements["python3"] = f"'{sys.executable}'"
    watch, offline, serve, connected, generate = examples("cli/starter/README.md", "sh")
    terminal.start(watch).await_output("Porch is lit")
    assert "glows 0.25" in terminal.run(offline)
    terminal.serve(serve)
    assert "glows 0.25" in terminal.run(connected)
    assert "glows 0.5" in terminal.run(connected)
    schema = terminal.folder / "components.json"
    schema.write_text(schema.read_text().replace('"shade"', '"tint"'))
    assert "1 risky" in terminal.run(generate)
    for file in ("components.py", "scripts.d.ts"):
        assert "tint" in (terminal.folder / file).read_text()


def test_run(terminal, studio):
    scene, space = commands("docs/cli.md", "run").splitlines()
    assert terminal.run(scene) == f"running\n{studio.to_json()}"
    terminal.start(space).await_output("running")


def test_publish(terminal, studio):
    file = terminal.folder / "effects.json"
    schemas = json.loads(file.read_text())
    terminal.start(commands("docs/schemas.md", "A space's schema")).await_output("no changes")
    schemas[0]["properties"].append({"key": 9, "name": "tone", "type": "int", "defaultValue": 0})
    file.write_text(json.dumps(schemas))
    studio.wait_until(lambda: '"tone"' in studio.to_json())
    assert terminal.run(commands("docs/cli.md", "publish")) == "no changes\n"


def test_export(terminal, studio):
    studio.create_entity("Pedal")
    studio.flush()
    terminal.run(commands("docs/cli.md", "export"))
    assert names_in((terminal.folder / "studio.json").read_text()) == ["Amp", "Pedal"]


def test_import(terminal, studio):
    studio.find_entity("Amp").destroy()
    studio.flush()
    assert "1 added" in terminal.run(commands("docs/cli.md", "import"))
    studio.sync()
    assert names_in(studio.to_json()) == []


def test_copy(terminal, studio, engine):
    terminal.run(commands("docs/cli.md", "copy"))
    assert names_in(engine.export_space(terminal.adapt("ws://127.0.0.1:7420/live"))) == ["Amp"]


def test_watch(terminal, studio):
    terminal.start(commands("docs/cli.md", "watch")).await_output(r'entity_created.*"Amp"')


def test_versions_restore_and_delete(terminal, studio):
    assert terminal.run(commands("docs/cli.md", "versions")).endswith(" opening\n")
    studio.find_entity("Amp").destroy()
    studio.flush()
    terminal.run(commands("docs/cli.md", "restore"))
    studio.wait_until(lambda: studio.find_entity("Amp"))
    terminal.run(commands("docs/cli.md", "delete"))
    studio.wait_until(lambda: studio.connection.state == "closed")


def test_purge(terminal, studio):
    later = json.loads((terminal.folder / "effects.json").read_text())
    later[0]["properties"].append({"key": 3, "name": "tone", "type": "int", "defaultValue": 0})
    url = terminal.adapt("ws://127.0.0.1:7420/studio")
    with syntity.Engine(schemas=[later]).connect(url) as world:
        world.find_entity("Amp").get_component(808).tone = 7
    with syntity.Engine(schemas=[later]).connect(url) as world:
        assert world.find_entity("Amp").get_component(808).tone == 7
    terminal.run(commands("docs/cli.md", "purge"))
    with syntity.Engine(schemas=[later]).connect(url) as world:
        effect = world.find_entity("Amp").get_component(808)
        assert (effect.gain, effect.tone) == (0.5, 0)


def test_access_and_token(terminal, engine):
    *preparing, serve = commands("docs/server.md", "Access").splitlines()
    tokens = terminal.run("\n".join(preparing)), terminal.run(commands("docs/cli.md", "token"))
    url = f"{terminal.serve(serve)}/studio"
    for token in tokens:
        with engine.connect(url, token=token.strip()) as world:
            assert (world.peers[-1].user, world.connection.role) == ("ada", "write")
    with pytest.raises(syntity.PermissionDeniedError):
        engine.connect(url)


def test_tls(terminal):
    chain, key = make_certificate(terminal.folder, "test")
    shutil.copy(chain, terminal.folder / "chain.pem")
    shutil.copy(key, terminal.folder / "key.pem")
    address = terminal.serve(commands("docs/server.md", "TLS")).replace("wss://", "https://")
    trusting = HTTPSHandler(context=ssl.create_default_context(cafile=chain))
    with build_opener(ProxyHandler({}), trusting).open(f"{address}/health") as answer:
        assert answer.read() == b"ok\n"


def test_backups(terminal, studio):
    back_up, restore = commands("docs/server.md", "Backups").splitlines()
    (terminal.folder / "studio.json").unlink()
    terminal.run(back_up)
    studio.create_entity("Pedal")
    studio.flush()
    terminal.run(restore)
    studio.sync()
    assert names_in(studio.to_json()) == ["Amp"]


def test_compiling_and_reloading_a_script(terminal, studio):
    (terminal.folder / "porch.ts").write_text(examples("docs/scripting.md", "ts")[0])
    (terminal.folder / "package.json").write_text("{}")
    (terminal.folder / "node_modules").symlink_to(ROOT / "node_modules")
    terminal.environment["npm_config_offline"] = "true"
    terminal.run(commands("docs/scripting.md", "Compiling"))
    assert "=>" not in (compiled := (terminal.folder / "porch.es5.js").read_text())

    terminal.environment["PATH"] += f"{os.pathsep}{ROOT}/node_modules/.bin"
    terminal.start(commands("docs/scripting.md", "Reloading on save")).await_output("loaded")
    studio.wait_until(lambda: studio.find_entity("Porch"))
    assert studio.find_entity("Porch").get_component("Script").scriptSource == compiled


def test_one_round_of_killing_a_server(terminal):
    terminal.folder = ROOT
    terminal.replacements["--kills 100"] = "--kills 1 -p no:cacheprovider"
    assert " passed" in terminal.run(commands("docs/server.md", "Storage"))


def test_two_seeds_of_the_simulator(terminal):
    # ./dev would first build it, in the folder that other tests are using.
    program = '"$SYNTITY_BUILD_DIR/tests/bin/syntity_simulator"'
    terminal.replacements |= {"./dev simulate": program, "100000": "2"}
    assert "2 seeds" in terminal.run(commands("docs/development.md", "The simulator"))
