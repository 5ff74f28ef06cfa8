"""The project's Markdown pages, read as a code host reads them."""

import os
import re
from collections import Counter
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
# tests/released has the examples of an earlier manual.
NOT_PAGES = {"build", "dist", "node_modules", "released"}


def find_pages():
    for folder, children, files in os.walk(ROOT):
        children[:] = [name for name in children if name not in NOT_PAGES and name[0] != "."]
        for name in files:
            if name.endswith(".md"):
                yield Path(folder, name).relative_to(ROOT).as_posix()


PAGES = sorted(find_pages())


def parse(text):
    return MarkdownIt().enable(["table", "strikethrough"]).parse(text)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def plain_text(inline):
    return "".join(child.content for child in inline.children)


def blocks(text):
    """Gives each code block's heading, language and code. An indented one has no language."""
    heading, tokens = "", parse(text)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = plain_text(tokens[index + 1])
        elif token.type in ("fence", "code_block"):
            yield heading, token.info, token.content


def examples(page, language, heading=None):
    """The page's blocks in one language, or those directly under one heading."""
    found = [
        code
        for above, kind, code in blocks(read(page))
        if kind == language and heading in (None, above)
    ]
    assert found, f"{page} has no such block"
    return found


def links(text):
    children = (child for token in parse(text) for child in token.children or ())
    return [
        child.attrs["href" if child.type == "link_open" else "src"]
        for child in children
        if child.type in ("link_open", "image")
    ]


def anchors(text):
    """As GitHub makes them from headings."""
    seen, tokens = Counter(), parse(text)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            name = re.sub(r"[^\w -]", "", plain_text(tokens[index + 1]).lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1
