"""A break loses a line of a listing, and a harmless addition loses none."""

import importlib.util
import sys

import list_python
import listings
import pytest

PYTHON = """
from dataclasses import KW_ONLY, dataclass, field

__all__ = ["Url", "add", "find"]

def find(name, parent=None): ...
def add(type, /, name="", **values): ...

@dataclass(frozen=True)
class Url:
    url: str
    token: str = ""
    timeout: float = 30
"""

TYPESCRIPT = {
    "index.d.ts": """
        export { Engine, type WaitOptions } from "./engine.js";
        export type { Peer, TypedComponent } from "./engine.js";
        import { init } from "./engine.js";
        export { init };""",
    "engine.d.ts": """
        export declare class Engine { close(): void; }
        export declare function init(): void;
        export interface WaitOptions { signal?: AbortSignal; }
        export interface TypedComponent { readonly typeId: number; }
        export interface Peer { readonly id: number; }""",
}


@pytest.fixture
def python_lines(tmp_path, monkeypatch):
    def lines(old="", new=""):
        assert old in PYTHON
        source = PYTHON.replace(old, new)
        (tmp_path / "planted.py").write_text(source)
        module = importlib.util.module_from_spec(importlib.util.spec_from_loader("planted", None))
        monkeypatch.setitem(sys.modules, "planted", module)
        exec(source, vars(module))
        return set(list_python.package_lines(tmp_path, [module]))

    return lines


@pytest.fixture
def typescript_lines(tmp_path):
    def lines(old="", new=""):
        assert any(old in source for source in TYPESCRIPT.values())
        for name, source in TYPESCRIPT.items():
            (tmp_path / name).write_text(source.replace(old, new))
        return set(listings.typescript(f"planted={tmp_path}/index.d.ts"))

    return lines


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ("name, parent=None", "name, /, parent=None", True),
        ("parent=None", "parent=None, *, deep=False", False),
        ("**values", "replace=False, **values", True),
        ("**values", "*, replace=False, **values", True),
        ("frozen=True", "frozen=True, kw_only=True", True),
        ("url: str", "url: str\n    _: KW_ONLY", True),
        ("url: str", "url: str\n    user: str", True),
        ("url: str", "url: str\n    user: str = ''", True),
        ("= 30", "= 30\n    user: str = ''", False),
    ],
)
def test_python(python_lines, old, new, is_break):
    assert bool(python_lines() - python_lines(old, new)) == is_break


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ("{ Engine,", "{ type Engine,", True),
        ("export { Engine, type", "export type { Engine,", True),
        ("import { init }", "import type { init }", True),
        ("export { init }", "export type { init }", True),
        ("AbortSignal;", "AbortSignal; timeout: number;", True),
        ("AbortSignal;", "AbortSignal; timeout?: number;", False),
        ("typeId: number;", "typeId: number; name: string;", True),
        ("readonly id: number;", "readonly id: number; name: string;", False),
    ],
)
def test_typescript(typescript_lines, old, new, is_break):
    assert bool(typescript_lines() - typescript_lines(old, new)) == is_break
