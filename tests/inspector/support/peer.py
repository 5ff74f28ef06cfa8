"""A peer that runs the Python it is sent, in a JSON string a line, and answers each in JSON."""

import ast
import json
import logging
import queue
import sys
import threading
from pathlib import Path

import syntity


def run(source, names):
    """Gives the value of the last statement, if that is an expression."""
    statements = ast.parse(source)
    last = statements.body.pop() if isinstance(statements.body[-1], ast.Expr) else None
    exec(compile(statements, "<test>", "exec"), names)
    return last and eval(compile(ast.Expression(last.value), "<test>", "eval"), names)


def read_lines(lines):
    for line in sys.stdin:
        lines.put(line)
    lines.put(None)


def main(url, token, *schemas):
    logging.disable(logging.WARNING)
    lines = queue.Queue()
    threading.Thread(target=read_lines, args=[lines], daemon=True).start()
    engine = syntity.Engine(schemas=[Path(schema) for schema in schemas])
    with engine.connect(url, name="Python", token=token) as world:
        names = {"world": world, "engine": engine, "url": url, "find": world.find_entity}
        while True:
            try:
                line = lines.get(timeout=0.05)
            except queue.Empty:
                world.poll()
                continue
            if line is None:
                return
            world.sync()
            value = run(json.loads(line), names)
            world.flush()
            print(json.dumps(value, default=str), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
