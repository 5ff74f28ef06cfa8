"""Schema documents: gathered from wherever they are, for an engine or for a publication."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import KW_ONLY, dataclass, field

from . import _native
from ._connection import DEFAULT_TIMEOUT, ConnectOptions, seconds
from ._convert import Document, document_bytes, one_or_many, path_bytes
from ._errors import SchemaError, SchemaWarning, describe
from ._reflection import read_diagnostics

_MOST_MILLISECONDS = 2**31 - 1


@dataclass(frozen=True)
class Url:
    """A schema document at an http(s) URL, or a server's own schemas at its ws(s) address."""

    url: str
    _: KW_ONLY
    token: str = field(default="", repr=False)
    ca_file: str | os.PathLike[str] = ""
    timeout: float = DEFAULT_TIMEOUT


Schemas = Document | Url | Iterable[Document | Url]


class Documents:
    """A native list of documents, and the report of the call that reads them."""

    def __init__(self, schemas: Schemas, parameter: str) -> None:
        self.resource = _native.syn_documents_create()
        self.report = _native.syn_report_create()
        single = (str, bytes, bytearray, os.PathLike, Mapping, Url)
        self._sources = one_or_many(schemas, parameter, single)
        for index, source in enumerate(self._sources):
            _add_document(self.resource, source, f"{parameter}[{index}]")

    def explain(self, error: SchemaError) -> SchemaError:
        """Gives an error that lists the findings, if the report has any."""
        if diagnostics := read_diagnostics(self.report):
            error = SchemaError(self._text() + _path_hint(self._sources))
            error.diagnostics = diagnostics
        return error

    def warn(self) -> None:
        """Gives the findings as a warning at the line that called the caller."""
        if _native.syn_report_get_count(self.report):
            warnings.warn(self._text(), SchemaWarning, stacklevel=3)

    def _text(self) -> str:
        return _native.syn_report_get_text(self.report).rstrip()


def _add_document(documents: _native.Resource, source: Document | Url, name: str) -> None:
    if isinstance(source, Url):
        _download(documents, source)
    elif isinstance(source, os.PathLike):
        _native.syn_documents_add_file(documents, path_bytes(source, name))
    else:
        _native.syn_documents_add(documents, name, document_bytes(source, name))


def _download(documents: _native.Resource, source: Url) -> None:
    """Downloads in a thread, since the call cannot be cut into slices that would notice Ctrl-C."""
    options = ConnectOptions(token=source.token, ca_file=source.ca_file).pack()
    milliseconds = max(1, int(min(seconds(source.timeout) * 1000, _MOST_MILLISECONDS)))
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(
                _native.syn_documents_add_url(documents, source.url, options, milliseconds)
            )
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="syntity-download", daemon=True).start()
    outcome.result()


def _path_hint(sources: list[object]) -> str:
    """Explains the likeliest slip: a file's name or a URL given as a str."""
    for source in sources:
        if isinstance(source, str) and source.startswith(
            ("http://", "https://", "ws://", "wss://")
        ):
            return f"\nA str is JSON text. To download, pass syntity.Url({describe(source)})."
        if isinstance(source, str) and source.endswith(".json"):
            return f"\nA str is JSON text. To read a file, pass Path({describe(source)})."
    return ""
