"""Imports a glTF or GLB file into a space, and keeps what others did there when it is repeated.

report = syntity.gltf.import_gltf(world, Path("gallery.glb"))
"""

from ._document import GltfError
from ._import import import_gltf
from ._report import Change, ImportReport

__all__ = ["Change", "GltfError", "ImportReport", "import_gltf"]

GltfError.__module__ = __name__
