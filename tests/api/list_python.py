"""Lists the Python package's public API from its source, which has what type checkers see too."""

import ast
import dataclasses
import importlib
import inspect
import re

from releases import ROOT

import syntity

PACKAGE = ROOT / "bindings/python/syntity"
MODULES = ("syntity", "syntity.testing", "syntity.typed")

# Instances of the other classes come from the package, so their constructors may change.
CONSTRUCTED = {"Choice", "Engine", "Field", "Pose", "Query", "Server", "Url"}

# A new member would hide a schema's property of that name, or change the length of a tuple.
CLOSED = {"Component", "Pose", "TypedComponent"}


# Members that no caller names.
UNLISTED = {"__del__", "__new__", "__reduce__", "__reduce_ex__", "__repr__", "__slots__", "__str__"}


def is_public(name):
    return (not name.startswith("_") or name.endswith("__")) and name not in UNLISTED


def name_of(node):
    if isinstance(node, (ast.ClassDef, ast.FunctionDef)):
        return node.name
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return getattr(target, "id", None)


def named(body):
    """Gives the definitions in a block. Of an `if TYPE_CHECKING`, it takes the first branch."""
    for node in body:
        if isinstance(node, ast.If):
            yield from named(node.body)
        elif name := name_of(node):
            yield name, node


def read_definitions(folder):
    found = {}
    for path in sorted(folder.glob("*.py*")):
        prefix = "_native." if path.stem == "_native" else ""
        for name, node in named(ast.parse(path.read_text()).body):
            found.setdefault(prefix + name, node)
    return found


def spell(argument):
    return ast.unparse(argument) if argument else ""


def function_lines(path, node):
    """An optional parameter has a line of its own, so that one more is an addition."""
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    split = len(positional) - len(given.defaults)
    required = [spell(each) for each in positional[:split]]
    if unnamed := min(split, len(given.posonlyargs)):
        required.insert(unnamed, "/")
    optional = [
        f"{at}{'/' if each in given.posonlyargs else ''}: {spell(each)} = {spell(default)}"
        for at, (each, default) in enumerate(
            zip(positional[split:], given.defaults, strict=True), split
        )
    ]
    optional += [f"*{spell(given.vararg)}"] if given.vararg else []
    optional += [f"**{spell(given.kwarg)}"] if given.kwarg else []
    for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        if default:
            optional.append(f"keyword {spell(each)} = {spell(default)}")
        else:
            required.append(f"keyword {spell(each)}")
    decorators = "".join(f" @{spell(each)}" for each in node.decorator_list)
    yield f"{path}({', '.join(required)}) -> {spell(node.returns)}{decorators}"
    yield from (f"{path} takes {each}" for each in optional)
    if given.kwarg:
        # One more would take the value that a caller means for a property of that name.
        keywords = sorted(each.arg for each in [*given.args, *given.kwonlyargs])
        yield f"{path} has only the keywords ({', '.join(keywords)})"


def dataclass_lines(path, made):
    """Its constructor is not in the source: the decorator and the order of the fields shape it."""
    required = []
    for at, each in enumerate(inspect.signature(made).parameters.values()):
        parameter = f"{'keyword' if each.kind == each.KEYWORD_ONLY else f'{at}:'} {each.name}"
        if each.default is each.empty:
            required.append(parameter)
        else:
            yield f"{path} takes {parameter}"
    yield f"{path}({', '.join(required)})"


def bases(node, definitions, exported):
    for base in map(spell, node.bases):
        if base in definitions and base not in exported:
            yield from bases(definitions[base], definitions, exported)
        else:
            yield base


def members(node, definitions, exported):
    """A class's own members, and those that it inherits from classes that are not exported."""
    for base in map(spell, node.bases):
        if base in definitions and base not in exported:
            yield from members(definitions[base], definitions, exported)
    for name, member in named(node.body):
        if is_public(name) and (name != "__init__" or node.name in CONSTRUCTED):
            yield name, member


def class_lines(path, node, definitions, exported):
    yield f"{path} is a class"
    yield from (f"{path} extends {base}" for base in bases(node, definitions, exported))
    found = list(members(node, definitions, exported))
    for name, member in found:
        if isinstance(member, ast.FunctionDef):
            yield from function_lines(f"{path}.{name}", member)
        elif isinstance(member, ast.AnnAssign) and node.name not in CONSTRUCTED:
            yield f"{path}.{name}: {spell(member.annotation)}"
        else:
            yield f"{path}.{spell(member)}"
    if node.name in CLOSED:
        names = [name for name, _ in found if not name.startswith("_")]
        yield f"{path} has only {', '.join(names if node.name == 'Pose' else sorted(names))}"


def alternatives(value):
    if isinstance(value, ast.BinOp) and isinstance(value.op, ast.BitOr):
        return [*alternatives(value.left), *alternatives(value.right)]
    return [spell(value)]


def alias_lines(listed, definitions):
    """The type aliases and constants that the listed lines name."""
    waiting, seen = list(listed), set()
    while waiting:
        for name in set(re.findall(r"(?<![.\w])_?[A-Z]\w+", waiting.pop())) - seen:
            seen.add(name)
            if isinstance(definitions.get(name), ast.Assign):
                found = [f"{name} may be {each}" for each in alternatives(definitions[name].value)]
                waiting += found
                yield from found


def export_lines(module, name, definitions, exported):
    path, node = f"{module.__name__}.{name}", definitions.get(name)
    if isinstance(node, ast.ClassDef):
        yield from class_lines(path, node, definitions, exported)
        if name in CONSTRUCTED and dataclasses.is_dataclass(made := getattr(module, name)):
            yield from dataclass_lines(path, made)
    elif isinstance(node, ast.FunctionDef):
        yield from function_lines(path, node)
    else:
        yield path


def package_lines(folder, modules):
    definitions = read_definitions(folder)
    exported = {name for module in modules for name in module.__all__}
    listed = []
    for module in modules:
        for name in module.__all__:
            listed += export_lines(module, name, definitions, exported)
    return [*listed, *alias_lines(listed, definitions)]


def lines():
    version = ["syntity.__version__"] if hasattr(syntity, "__version__") else []
    return version + package_lines(PACKAGE, [importlib.import_module(name) for name in MODULES])
