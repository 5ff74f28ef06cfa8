"""The package's modules import each other in a cycle for type annotations alone."""

import ast
import re
from graphlib import TopologicalSorter

from support import ROOT

BINDING = ROOT / "bindings/python"
SOURCES = {path.stem: path for path in (BINDING / "syntity").glob("*.py")}
MODULES = {*SOURCES, "_native"}


def imported_names(node):
    """The absolute names that `node` imports at run time, in its functions too."""
    children = ast.iter_child_nodes(node)
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = ".".join(filter(None, ["syntity" if node.level else None, node.module]))
        yield from (f"{origin}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.If) and ast.unparse(node.test).split(".")[-1] == "TYPE_CHECKING":
        children = node.orelse
    for child in children:
        yield from imported_names(child)


def own_modules(names):
    """The package's modules that hold `names`. What is in no other is in __init__."""
    paths = (name.split(".") for name in names)
    return {
        path[1] if MODULES.intersection(path[1:2]) else "__init__"
        for path in paths
        if path[0] == "syntity"
    }


def test_no_modules_import_each_other_at_run_time():
    graph = {
        name: own_modules(imported_names(ast.parse(path.read_bytes())))
        for name, path in SOURCES.items()
    }
    native = "".join(path.read_text() for path in (BINDING / "native").glob("*.c"))
    graph["_native"] = own_modules(re.findall(r'PyImport_ImportModule\("(.*?)"\)', native))

    assert "_world" in graph["_engine"]
    assert "_errors" in graph["_native"]
    TopologicalSorter(graph).prepare()  # Raises a CycleError that lists the modules.
