"""Exporting, importing and purging, against the real server."""

import json
import subprocess

import pytest
from support import EFFECTS, refused

import syntity
import syntity.testing
from syntity import ImportSummary

FX = "DistortionAudioEffect"


@pytest.fixture
def amp(join, url):
    world = join(url)
    fx = world.create_entity("Amp").add_component(FX, gain=0.5)
    world.create_entity("Hat", world.create_entity("Avatar", lifetime="session"))
    world.flush()
    return fx


def test_an_export_is_what_the_program_prints(amp, url):
    backup = syntity.Engine(syntity.Url(url)).export_space(url)
    program = syntity.testing.find_program()
    assert backup == subprocess.check_output([program, "export", url], text=True)
    assert sorted(entity["name"] for entity in json.loads(backup)["entities"]) == ["Amp", "Hat"]


def test_a_merge_keeps_and_a_restore_destroys_as_their_dry_runs_say(engine, amp, url):
    backup = engine.export_space(url)
    world = amp.world
    for replace in (False, True):
        amp.gain = 1
        world.ensure_entity("Extra")
        world.flush()
        expected = ImportSummary(0, 1, int(replace), 1, 0, 0, is_new_space=False)
        world.find_entity("Hat").parent = None
        world.flush()
        assert engine.import_space(url, backup, replace=replace, dry_run=True) == expected
        world.sync()
        assert amp.gain == 1
        assert engine.import_space(url, backup, replace=replace) == expected
        world.sync()
        assert (amp.gain, world.find_entity("Extra") is None) == (0.5, replace)


def entities_in(scene):
    """An export also has the types that no entity uses."""
    return scene[scene.index('"entities"') :]


def test_only_an_import_that_succeeds_makes_a_space(engine, fx, url):
    scene = fx.world.to_json()
    with refused("not_found"):
        engine.import_space(url, scene, must_exist=True)
    with refused("scene", "line 1"):
        engine.import_space(url, "{")
    assert engine.import_space(url, scene, dry_run=True).is_new_space
    with refused("not_found", "no space"):
        engine.export_space(url)
    seen = []
    summary = engine.import_space(url, scene, on_progress=seen.append)
    assert (summary.created, summary.is_new_space) == (1, True)
    sent = dict.fromkeys((now.step, now.is_dry_run) for now in seen if now.step != "loading")
    assert list(sent) == [(step, dry) for dry in (True, False) for step in ("applying", "sending")]
    assert entities_in(engine.export_space(url)) == entities_in(scene)
    with pytest.raises(syntity.ClosedError):
        seen[0].set_token("late")


def test_a_scene_streams_to_and_from_a_file(engine, world, url, tmp_path):
    for index in range(6000):
        world.create_entity("Étage").add_component("Transform", position=(index, 0.1, 0))
        world.create_entity()
    path, seen = tmp_path / "scene.json", []
    path.write_text(json.dumps(json.loads(world.to_json()), sort_keys=True), encoding="utf-16")
    assert engine.import_space(url, path, on_progress=seen.append).created == 12_000
    assert engine.import_space(url, path, replace=True).unchanged == 12_000
    with refused("not_found"):
        engine.export_space_to(f"{url}-misspelt", path)
    engine.export_space_to(url, path, on_progress=seen.append)
    exports = [entities_in(each.read_bytes().decode()) for each in tmp_path.iterdir()]
    assert exports == [entities_in(world.to_json())]
    assert {now.step for now in seen if 0 < now.fraction < 1} >= {"applying", "writing"}
    with refused("scene", "must not change"):
        engine.import_space(url, path, on_progress=lambda now: path.write_text("{"))


def test_a_token_is_renewed_between_the_joins_of_an_import(engine, fx):
    with syntity.testing.Server(EFFECTS, secret=True) as server:
        reader, writer, admin = (server.token("ann", role) for role in ("read", "write", "admin"))
        scene = fx.world.to_json()
        url = server.url("studio")
        with refused("permission", "admin"):
            engine.import_space(url, scene, replace=True, token=writer)
        with refused("permission", "read role"):
            engine.import_space(
                url, scene, token=admin, on_progress=lambda now: now.set_token(reader)
            )
        with engine.connect(url, token=writer) as world, refused("permission", "admin"):
            world.purge(FX)


def test_a_job_ends_on_a_bad_address_an_exception_or_a_timeout(engine, fx, own_server):
    url, scene = own_server.url("studio"), fx.world.to_json()
    with refused("argument", "ws://"):
        engine.export_space("studio")
    with pytest.raises(ZeroDivisionError):
        engine.import_space(url, scene, on_progress=lambda now: 1 / 0)
    engine.connect(url).close()

    def kill_before_sending(now):
        if now.step == "applying":
            own_server.kill()

    with refused("timeout", "did not answer in 2000 ms"):
        engine.import_space(url, scene, timeout=2, on_progress=kill_before_sending)


def test_a_purge_takes_a_key_or_a_type_that_the_engine_need_not_know(amp, join, url, world):
    bare = join(url, syntity.Engine())
    [gain] = (each for each in amp.type.properties if each.name == "gain")
    with refused("argument", "65535"):
        bare.purge(808, 65535)
    bare.purge(808, gain.key)
    amp.world.sync()
    assert amp.gain == gain.default_value
    entity = amp.entity
    amp.world.purge(FX, wait=False).wait()
    assert entity.components == []
    with refused("not_found", "no record of typeId 808"):
        bare.purge(808)
    with refused("not_found", "no record of key 77 of typeId 808"):
        bare.purge(808, 77)
    with refused("state", "offline"):
        world.purge(808)
