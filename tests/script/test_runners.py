"""Which peer runs a script, on a real server."""

import sys
from pathlib import Path

import pytest

import syntity

HERE = Path(__file__).parent
CSP_COMPONENTS = HERE.parents[2] / "shared/data/csp-components.json"

COUNT_STARTS = """
var lamp = ThisEntity.getLampComponents()[0];
TheEntitySystem.ensureEntity("bulb", {parent: ThisEntity}).ensureComponent("Lamp").count++;
ThisEntity.subscribeToMessage("add", function (message, params) { lamp.count += +params; });
ThisEntity.subscribeToMessage("entityTick", function () { lamp.on = true; });
"""


def add_script(world, source, **values):
    amp = world.create_entity("Amp")
    lamp = amp.add_component("Lamp")
    amp.add_component("Script", scriptSource=source, **values)
    return amp, lamp


def lamp_of(world, name="Amp"):
    return world.find_entity(name).get_component("Lamp")


def starts(world):
    return lamp_of(world, "bulb").count if world.find_entity("bulb") else 0


def test_one_tick_runs_a_new_script_and_a_flush_saves_its_effect(join):
    world = join(run_scripts=True)
    _, lamp = add_script(world, "ThisEntity.getLampComponents()[0].glow = 0.75")
    world.tick(1 / 60)
    assert lamp.glow == 0.75
    world.flush()
    assert lamp_of(join()).glow == 0.75


def test_one_peer_runs_it_and_hears_every_peer(join, until):
    tool, first, second = join(), join(run_scripts=True), join(run_scripts=True)
    amp, lamp = add_script(tool, COUNT_STARTS)
    until(lambda: starts(tool) and starts(first) and starts(second), tool, first, second)
    amp.post_message("add", 1)
    first.find_entity("Amp").post_message("add", 10)
    second.find_entity("Amp").post_message("add", 100)
    until(lambda: lamp.count >= 111, tool, first, second)
    assert (lamp.count, starts(tool)) == (111, 1)


def test_a_killed_runner_is_replaced_with_no_duplicate_entity(url, join, run, until):
    tool = join()
    amp, lamp = add_script(tool, COUNT_STARTS)
    tool.flush()
    runner = run(url)
    until(lambda: starts(tool) == 1, tool)
    heir = join(run_scripts=True)
    runner.kill()
    until(lambda: starts(tool) == 2, tool, heir)
    amp.post_message("add", 5)
    until(lambda: lamp.count == 5, tool, heir)
    assert sorted(entity.name for entity in tool.entities) == ["Amp", "bulb"]
    assert len(tool.find_entity("bulb").components) == 1


def test_a_runner_that_stops_ticking_is_replaced_and_then_refused(join, until):
    tool, sleeper = join(), join(run_scripts=True)
    _, lamp = add_script(
        tool,
        COUNT_STARTS + 'ThisEntity.subscribeToMessage("entityTick", function (message, params) {'
        "  if (JSON.parse(params).deltaTimeMS === 1000) { lamp.label = 'late'; } })",
    )
    until(lambda: starts(tool) == 1, tool, sleeper)
    heir = join(run_scripts=True)

    # It wakes in the middle of a tick, when it cannot yet know that it was replaced.
    def oversleep(step):
        until(lambda: starts(tool) == 2, tool, heir)

    seen = []
    sleeper.add_system(oversleep, stage="pre_update")
    sleeper.add_system(lambda step: seen.append(lamp_of(sleeper).label), stage="post_update")
    sleeper.tick(1)
    assert seen == ["late"]
    sleeper.wait_until(lambda: lamp_of(sleeper).label == "")
    tool.sync()
    assert lamp.label == ""


def test_a_local_script_runs_everywhere_and_can_claim_the_entity(join, until):
    first, second = join(run_scripts=True), join(run_scripts=True)
    amp, lamp = add_script(first, COUNT_STARTS)
    amp.add_component(
        "Script",
        "view",
        scriptScope=0,
        scriptSource="""
        var sparkle = ThisEntity.ensureComponent("Sparkle");
        try { ThisEntity.getLampComponents()[0].glow = 1; } catch (e) { sparkle.name = e.status; }
        ThisEntity.postMessage("add", 1);
        ThisEntity.subscribeToMessage("claim", function () { ThisEntity.claimScriptOwnership(); });
        """,
    )
    until(lambda: lamp.count == 2, first, second)
    for world in (first, second):
        assert world.find_entity("Amp").get_component("Sparkle")["name"] == "access"
    assert (lamp.glow, starts(first)) == (0.5, 1)
    amp.post_message("claim", to=second.connection.peer)
    until(lambda: starts(first) == 2, first, second)


def test_a_peers_write_fires_a_subscription_and_the_script_destroys_its_entity(join, until):
    runner, tool = join(run_scripts=True), join()
    add_script(
        runner,
        "ThisEntity.getLampComponents()[0].subscribeToPropertyChange('on', function () {"
        "  ThisEntity.destroy(); })",
    )
    until(lambda: tool.find_entity("Amp"), runner, tool)
    lamp_of(tool).on = True
    until(lambda: not tool.entities, runner, tool)
    runner.flush()


def test_the_error_of_a_headless_runner_reaches_the_other_peers(url, join, run, until):
    tool = join(run_scripts=True)
    tool.record_events("script_error")
    other = join(run_scripts=True)
    run(url)
    until(lambda: len(tool.peers) == 3, tool)
    [runner] = {peer.id for peer in tool.peers} - {tool.connection.peer, other.connection.peer}

    # Neither a Local script nor one on a local entity concerns the others.
    other.create_entity().add_component("Script", scriptSource="local()", scriptScope=0)
    other.create_entity(lifetime="local").add_component("Script", scriptSource="own()")
    other.tick(0)
    other.close()
    amp, _ = add_script(tool, "\nmissing()")
    heard = []
    until(lambda: heard.extend(tool.read_events()) or any(e.peer == runner for e in heard), tool)
    [event] = [event for event in heard if event.origin == "peer"]
    assert (event.peer, event.component) == (runner, amp.get_component("Script"))
    assert isinstance(event.error, syntity.ScriptError)
    assert event.text.startswith('script of entity "Amp", line 2: ReferenceError')


def test_a_strict_run_does_not_fail_for_the_error_of_another_runner(url, join, run):
    owner = join(run_scripts=True)
    owner.create_entity(lifetime="session").add_component("Script", scriptSource="missing()")
    owner.tick(0)
    owner.flush()
    assert run(url, "--strict", "--ticks", 3).wait(60) == 0


@pytest.mark.skipif(
    not CSP_COMPONENTS.exists(), reason="CSP's components are not beside the checkout"
)
@pytest.mark.filterwarnings("ignore::syntity.SchemaWarning")
def test_a_script_in_the_style_of_csp_reacts_to_another_peers_click(join, until):
    engine = syntity.Engine([CSP_COMPONENTS])
    source = (HERE / "sources/switch.js").read_text(encoding="utf-8")
    runner, visitor = join(engine, run_scripts=True), join(engine)
    switch = runner.create_entity("Switch")
    switch.add_component("Light", isVisible=True, color=(1, 2, 3))
    switch.add_component("Button")
    switch.add_component("Script", scriptSource=source)
    until(lambda: visitor.find_entity("Switch"), runner, visitor)

    seen = visitor.find_entity("Switch")
    button, light = seen.get_component("Button"), seen.get_component("Light")
    seen.post_message("entityClick", {"id": seen.id, "cid": button.number})
    until(lambda: button.labelText == "1 💡 on Switch", runner, visitor)
    assert (light.isVisible, tuple(light.color)) == (False, (0.5, 2, 3))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_thousand_busy_scripts_fit_in_64_mib(engine, run, until, tmp_path):
    source = """
    var lamp = ThisEntity.getLampComponents()[0];
    ThisEntity.subscribeToMessage("entityTick", function (message, params) {
      [JSON.parse(params)].forEach(function () { lamp.count++; });
      if (lamp.count === 60) { CSP.Log("busy"); }
    });
    """
    with engine.create_world() as world:
        for _ in range(1000):
            add_script(world, source)
        (tmp_path / "scene.json").write_text(world.to_json())
    runner = run(tmp_path / "scene.json", "--schemas", HERE / "schemas.json")
    until(lambda: runner.log.read_text().count("busy") == 1000)
    status = Path(f"/proc/{runner.pid}/status").read_text()
    peak_kib = int(status.partition("VmHWM:")[2].split()[0])
    assert peak_kib <= 64 * 1024


def test_a_components_new_name_reaches_peers_and_undoes_no_write_of_theirs(join, until):
    runner, other = join(run_scripts=True), join()
    source = """var lamp = ThisEntity.getLampComponents()[0];
    ThisEntity.subscribeToMessage("entityTick", function () { lamp.name = lamp.label; });"""
    _, lamp = add_script(runner, source)
    lamp.secret = 3
    runner.flush()
    other.sync()
    seen = lamp_of(other)
    lamp.label = "left"
    until(lambda: seen.name == "left", runner, other)
    assert (seen.secret, seen.number) == (3, lamp.number)

    def race(_step):
        seen.count = 5
        other.flush()

    # It runs after the tick has taken in what arrived, and before the script.
    system = runner.add_system(race, stage="pre_update")
    lamp.label = "right"
    runner.tick(0)
    system.remove()
    with pytest.raises(syntity.ConflictError):
        runner.flush()
    assert (lamp.name, lamp.count) == ("left", 5)
