"""Text files, read by the library's rule."""

from __future__ import annotations

import os
from pathlib import Path

from . import _native
from ._errors import ValidationError, wrong_argument


def decode_text(source: bytes | os.PathLike[str]) -> str:
    """Gives the text of a file, such as a script or a token, from its Path or its bytes.

    It is UTF-16 if a byte order mark says so, and otherwise UTF-8. The mark is dropped. Anything
    else raises a `ValidationError` that says where the fault is.
    """
    if isinstance(source, os.PathLike):
        name, content = os.fspath(source), Path(source).read_bytes()
    elif isinstance(source, (bytes, bytearray, memoryview)):
        name, content = "", bytes(source)
    else:
        raise wrong_argument("source", "a Path or bytes", source)
    report = _native.syn_report_create()
    try:
        return _native.syn_text_decode(report, name, content)
    except ValidationError as error:
        error.args = (_native.syn_report_get_text(report).rstrip(),)
        raise
