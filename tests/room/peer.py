"""Stays in a space, and answers each line of its input, an expression, with a line of JSON."""

import json
import select
import sys

import syntity

with syntity.Engine(schemas=[syntity.Url(sys.argv[1])]).connect(sys.argv[1]) as world:
    while True:
        world.wait_until(lambda: select.select([sys.stdin], [], [], 0)[0], timeout=None)
        if not (line := sys.stdin.readline()):
            break
        world.sync()
        value = eval(line, {"world": world, "find": world.find_entity})
        world.flush()
        print(json.dumps(value, default=repr), flush=True)
