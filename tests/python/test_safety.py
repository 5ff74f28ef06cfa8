"""Nothing that a user does may crash the process, or escape as another kind of exception."""

import contextlib
import copy
import gc
import inspect
import itertools
import pickle
import sys
import weakref

import numpy
import pytest
from support import refused, run_source

import syntity

WRONG = (None, True, -1, 2**64, 1.5, float("nan"), "", "\0", "\ud800", b"x", [None], {1: 2}, ...)

# A good value for each parameter that has no default.
GOOD = {
    "amount": 1,
    "components": [],
    "condition": lambda: True,
    "count": 1,
    "deed": "write",
    "documents": [],
    "dt": 0,
    "from_url": "not a URL",
    "function": lambda step: None,
    "handler": lambda params, caller: None,
    "id": "1" * 32,
    "index": 0,
    "interest": None,
    "item": 1,
    "key": "key",
    "name": "name",
    "path": "Light.range",
    "peer": 1,
    "prefab": '{"version": 1, "entities": []}',
    "property": "range",
    "query": "Light",
    "scene": "{}",
    "source": b"bytes",
    "text": "text",
    "to_url": "not a URL",
    "token": "token",
    "type": "Light",
    "uri": "asset:" + "0" * 64,
    "url": "not a URL",
    "value": 1,
    "values": [1],
    "version": 1,
}

KINDS = (
    syntity.Engine,
    syntity.World,
    syntity.Entity,
    syntity.Component,
    syntity.Rows,
    syntity.ComponentList,
    syntity.History,
)
METHODS = [
    pytest.param(kind, method, id=method.__qualname__)
    for kind in KINDS
    for name, method in inspect.getmembers(kind, inspect.isfunction)
    if method.__module__.startswith("syntity.") and not name.startswith("_")
]


def populate(engine):
    world = engine.create_world(events=True)
    light = world.create_entity("Lamp").add_component("Light")
    others = (world.query("Light"), world.list_components([light]), world.track_history())
    return dict(zip(KINDS, (engine, world, light.entity, light, *others), strict=True))


def call(method, objects, **changed):
    """Calls with good arguments but for those changed."""
    good = {**GOOD, "world": objects[syntity.Engine].create_world()}
    _, *parameters = inspect.signature(method).parameters.values()
    arguments = [
        objects[next(kind for kind in KINDS if getattr(kind, method.__name__, None) is method)]
    ]
    keywords = {}
    for each in parameters:
        if each.name in changed and each.default is not each.empty:
            keywords[each.name] = changed[each.name]
        elif each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD:
            arguments.append(changed.get(each.name, good[each.name]))
    if "values" in keywords:  # Component.set_properties takes it by position.
        arguments.append(keywords.pop("values"))
    return method(*arguments, **keywords)


@pytest.mark.parametrize(("kind", "method"), METHODS)
def test_wrong_arguments_work_or_raise_our_error(engine, kind, method):
    for name in list(inspect.signature(method).parameters)[1:]:
        for value in (*WRONG, numpy.zeros(3), numpy.int64(1)):
            objects = populate(engine)
            with contextlib.suppress(syntity.Error):
                call(method, objects, **{name: value})
            if method is not syntity.World.close:
                objects[syntity.World].tick(0)


@pytest.mark.parametrize(("kind", "method"), [m for m in METHODS if m.values[0] in KINDS[1:4]])
def test_a_closed_world_refuses_every_call(engine, kind, method):
    objects = populate(engine)
    objects[syntity.World].close()
    if method.__name__ in (
        "close",
        "list_components",
        "wait_until",
    ):  # These have no need of the world.
        call(method, objects)
        return
    with pytest.raises((syntity.ClosedError, syntity.ArgumentError)), contextlib.ExitStack() as top:
        top.enter_context(call(method, objects))


def test_what_a_closed_world_leaves_behind_can_be_shown(engine):
    objects = populate(engine)
    objects[syntity.World].close()
    _, world, entity, light, *_ = objects.values()
    assert (entity.is_alive, light.is_alive, world.closed) == (False, False, True)
    assert all(repr(each).startswith("<") for each in objects.values())
    with refused("state", "closed", syntity.ClosedError):
        light.range = 1


def test_a_handle_of_another_world_is_refused(engine, world, fx):
    other = engine.create_world()
    with refused("handle"):
        other.create_entity("Child", parent=fx.entity)
    with refused("handle", "row 0"):
        other.list_components([fx])


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_collection_in_any_order(order, request):
    # A collection of Python's own could move the world to the generation that is not collected.
    gc.disable()
    request.addfinalizer(gc.enable)
    engine = syntity.Engine()
    world = engine.create_world()
    entity = world.create_entity("Kept")
    held = [engine, world, entity, entity.add_component("Transform")]
    world.add_system(lambda step, cycle=entity: None)
    watched = weakref.ref(world)
    del engine, world, entity
    for index in order:
        assert all("gone" not in repr(each) for each in held)
        held[index] = None
        gc.collect(0)
    gc.collect(1)
    assert watched() is None


def test_a_finalizer_may_close_the_world_in_the_middle_of_a_read(everything):
    class Closer:
        def __del__(self):
            everything.world.close()

    tags = {f"key {index}": "value" * 50 for index in range(200)}
    everything.tags = tags
    thresholds = gc.get_threshold()
    garbage = Closer()
    garbage.cycle = garbage
    del garbage
    kept = []
    try:
        gc.set_threshold(1)
        with pytest.raises(syntity.ClosedError):
            while len(kept) < 10_000:
                kept.append(everything.tags)
    finally:
        gc.set_threshold(*thresholds)
    assert all(each == tags for each in kept)


def test_an_argument_may_close_the_world_as_it_is_converted(world):
    class Closer:
        def __index__(self):
            world.close()
            return 0

    with pytest.raises(syntity.ClosedError):
        world.add_system(print, priority=Closer())


def test_copying_and_pickling(world, fx):
    assert copy.copy(fx) is fx
    assert copy.deepcopy({"amp": fx.entity}) == {"amp": fx.entity}
    for each in (world, fx, fx.entity, world.flush(), world.add_system(print)):
        with pytest.raises(TypeError, match="pickle"):
            pickle.dumps(each)
    with pytest.raises(TypeError, match="to_json"):
        copy.copy(world)


def test_handles_are_not_made_by_hand(world, fx):
    for make in (syntity.Entity, syntity.Component, lambda: object.__new__(type(fx))):
        with pytest.raises(TypeError):
            make()
    with pytest.raises(TypeError):
        type(fx).gain.__get__(world)


def test_calls_leak_no_objects(world, everything):
    def work():
        for _ in range(500):
            everything.set_properties(
                everything.get_properties(), label="a" * 100, tags={"b": "c" * 100}
            )
            with contextlib.suppress(syntity.Error):
                everything.count = None
            with contextlib.suppress(syntity.Error):
                world.create_entity(everything.entity.id, parent=5)
            assert not hasattr(everything, "absent")
            assert everything.entity.global_pose and world.connection
        gc.collect()
        return sys.getallocatedblocks()

    work()
    before = work()
    assert work() - before < 100


def test_python_may_exit_with_everything_open(url):
    source = """
        import sys, threading, syntity
        world = syntity.Engine().connect(sys.argv[1])
        transform = world.create_entity().add_component("Transform")
        ticket = world.sync(wait=False)
        offline = syntity.Engine().create_world()
        transaction = offline.transaction()
        transaction.__enter__()
        threading.Thread(target=world.wait_until, args=(lambda: False, None), daemon=True).start()
        transform.position = (1, 2, 3)
        print("done")
    """
    assert run_source(source, url) == "done\n"
