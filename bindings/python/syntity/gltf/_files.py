"""The buffers and images of a model, each of which becomes an asset."""

from __future__ import annotations

import base64
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from .._assets import asset_uri
from .._errors import describe
from ._document import GltfError, Json, Span, amount, mapping, objects, text

BINARY = "application/octet-stream"
_PIECE_BYTES = 1 << 20
_IMAGE_STARTS = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/ktx2": rb"\xabKTX 20",
}


@dataclass(frozen=True)
class Upload:
    uri: str
    content: bytes | Path
    size: int
    media_type: str


def make_upload(content: bytes | Path, media_type: str) -> Upload:
    size = len(content) if isinstance(content, bytes) else content.stat().st_size
    return Upload(asset_uri(content), content, size, media_type)


def copy_chunk(path: Path, span: Span, copy: Path) -> Path:
    """Gives a GLB's binary chunk a file of its own, from which it can be streamed."""
    with path.open("rb") as source, copy.open("wb") as target:
        source.seek(span.start)
        for done in range(0, span.size, _PIECE_BYTES):
            target.write(source.read(min(_PIECE_BYTES, span.size - done)))
    return copy


def take_buffers(document: Json, folder: Path, chunk: Path | None) -> list[Upload]:
    """Gives the buffers' contents, and has the document name them by their asset URIs."""
    uploads = []
    for at, buffer in enumerate(objects(document, "buffers")):
        place = f"buffers[{at}]."
        needed = amount(buffer, "byteLength", place)
        if uri := text(buffer, "uri", place):
            upload = make_upload(_find(uri, folder, f"{place}uri"), BINARY)
        elif at == 0 and chunk:
            upload = make_upload(chunk, BINARY)
        elif any("meshopt" in name for name in mapping(buffer, "extensions", place)):
            continue  # The loader fills it, by decompressing another.
        else:
            raise GltfError(f"buffers[{at}] has no uri, and is not the binary chunk of a GLB file")
        if upload.size < needed:
            named = f" ({describe(uri)})" if uri else ""
            raise GltfError(
                f"buffers[{at}]{named} is cut off: it has {upload.size} of {needed} bytes"
            )
        buffer["uri"] = upload.uri
        uploads.append(upload)
    return uploads


def take_images(document: Json, folder: Path, warnings: list[str]) -> list[Upload]:
    """The same for the images that are in no buffer."""
    uploads = []
    for at, image in enumerate(objects(document, "images")):
        place = f"images[{at}]."
        if uri := text(image, "uri", place):
            content = _find(uri, folder, f"{place}uri")
            if media_type := _image_type(content):
                image["mimeType"] = media_type  # An asset has no extension for a loader to go by.
            else:
                warnings.append(f"images[{at}] ({describe(uri)}) is in no format that glTF has")
            uploads.append(make_upload(content, media_type or BINARY))
            image["uri"] = uploads[-1].uri
        elif "bufferView" not in image:
            raise GltfError(f"images[{at}] has neither a uri nor a bufferView")
    return uploads


def _image_type(content: bytes | Path) -> str | None:
    if isinstance(content, Path):
        with content.open("rb") as file:
            content = file.read(16)
    found = (kind for kind, start in _IMAGE_STARTS.items() if re.match(start, content, re.DOTALL))
    return next(found, None)


def _find(uri: str, folder: Path, place: str) -> bytes | Path:
    if uri[:5].lower() == "data:":
        return _decode(uri, place)
    subject = f"{place} is {uri[:300]!r}, which"
    name = unquote(uri).replace("\\", "/")
    outside = f"{subject} is outside the model's folder. Put the file in {folder} or below it"
    # Judged before the disk is asked, since Windows would contact the host of a network path.
    if re.match(r"/|[A-Za-z][A-Za-z0-9+.-]*:", name):
        raise GltfError(f"{outside}, and name it by a relative path")
    try:
        path = (folder / name).resolve()
        if path.is_relative_to(folder) and path.is_file():
            return path
    except (OSError, RuntimeError, ValueError) as error:
        raise GltfError(f"{subject} cannot be opened: {error}") from None
    raise GltfError(f"{subject} is no file in {folder}" if path.is_relative_to(folder) else outside)


def _decode(uri: str, place: str) -> bytes:
    header, comma, payload = uri.partition(",")
    try:
        if not comma:
            raise ValueError("it has no comma")
        content = unquote_to_bytes(payload)
        if not header.lower().endswith(";base64"):
            return content
        digits = b"".join(content.split())
        return base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True)
    except ValueError as error:
        raise GltfError(f"{place} is a damaged data URI: {error}") from None
