"""Threads and asyncio tasks that share a world."""

import asyncio
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from support import refused, run_source

import syntity


@pytest.fixture
def pool():
    """Threads that Python switches between as often as it can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(interval)


def test_each_thread_gets_its_own_values_and_errors(world, pool):
    def work(name):
        for count in range(300):
            box = world.create_entity(name).add_component("Everything")
            box.label = name * count
            with refused("type", f'"{name}"'):
                box.label = [name]
            assert box.label == name * count

    list(pool.map(work, "abcd"))
    assert len(world.entities) == 1200


def test_one_threads_error_undoes_nothing_of_another(join, url, pool):
    world = join(url)

    def work(gain):
        for count in range(200):
            entity = world.create_entity()
            try:
                entity.add_component("DistortionAudioEffect", gain=gain)
            except syntity.ValidationError:
                assert gain > 1
            if count % 50 == 0:
                world.flush()
                world.tick(0)
            assert all(row[1].gain == 0.5 for row in world.query("DistortionAudioEffect")[-2:])

    list(pool.map(work, (0.5, 2, 0.5, 2)))
    world.flush()
    other = join(url)
    assert (len(other.entities), len(other.query("DistortionAudioEffect"))) == (800, 400)


def test_an_aborted_transaction_spares_the_edit_of_another_thread(world, fx, pool):
    with pytest.raises(KeyError), world.transaction():
        fx.level = 1
        edit = pool.submit(setattr, fx, "gain", 0.5)
        read = pool.submit(getattr, fx, "level")
        assert not wait([edit, read], 0.05).done
        raise KeyError
    edit.result()
    assert fx.gain == 0.5
    assert read.result() == fx.level != 1


def test_a_systems_access_does_not_bind_another_thread(world, fx, pool):
    edits = []

    def system(step):
        edits.append(pool.submit(setattr, fx, "gain", 0.5))
        assert not wait(edits, 0.05).done

    world.add_system(system, syntity.Query(read=["DistortionAudioEffect"]))
    world.tick(0)
    edits[0].result()
    assert fx.gain == 0.5


def test_a_thread_that_ticks_without_pause_lets_others_in(world, pool):
    def tick():
        while not world.find_entity("Stop"):
            world.tick(0)

    ticking = pool.submit(tick)
    for _ in range(100):
        world.create_entity().add_component("Light", range=2)
    world.create_entity("Stop")
    ticking.result()
    assert len(world.query("Light")) == 100


def test_threads_that_wait_for_each_others_world_get_an_error(engine, pool):
    worlds = engine.create_world(), engine.create_world()
    both_inside = threading.Barrier(2)

    def work(own, other):
        with own.transaction():
            both_inside.wait()
            other.create_entity()

    jobs = pool.submit(work, *worlds), pool.submit(work, *reversed(worlds))
    (error,) = filter(None, (job.exception() for job in jobs))
    assert isinstance(error, syntity.StateError) and "deadlock" in str(error)
    assert sum(len(each.entities) for each in worlds) == 1


def test_ctrl_c_ends_a_wait_for_a_turn_and_any_thread_may_end_a_transaction(world, pool):
    transaction = world.transaction()
    pool.submit(lambda: (transaction.__enter__(), world.create_entity("Kept"))).result()
    interrupt = (threading.main_thread().ident, signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.pthread_kill, interrupt).start()
        world.create_entity("Never")
    transaction.__exit__(None, None, None)
    assert [entity.name for entity in world.entities] == ["Kept"]


def test_another_task_cannot_edit_inside_an_open_transaction(world, fx):
    async def edit():
        with refused("state", "do not await inside"):
            fx.gain = 0.5

    async def main():
        with world.transaction():
            fx.set_properties(level=1)
            await asyncio.create_task(edit())
            fx.mode = 1
        await asyncio.to_thread(setattr, fx, "gain", 0.25)

    asyncio.run(main())
    assert fx.get_properties() == {"gain": 0.25, "level": 1, "mode": 1}


def test_a_forked_child_does_not_wait_for_a_thread_that_it_lacks():
    source = """
        import os, threading, warnings, syntity
        warnings.simplefilter("ignore")
        world = syntity.Engine().create_world()
        transaction = world.transaction()
        thread = threading.Thread(target=transaction.__enter__)
        thread.start(), thread.join()
        if os.fork():
            os.wait()
        else:
            try:
                world.create_entity()
            except syntity.ClosedError as error:
                print(error)
    """
    assert "forked or ended while another thread" in run_source(source)
