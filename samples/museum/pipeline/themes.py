"""What makes each wing its own."""

from dataclasses import dataclass

from .colors import Color, from_hex


@dataclass(frozen=True)
class Theme:
    title: str
    roof: str
    floor: str
    style: str
    forms: list[str]
    wall: Color
    palette: list[Color]


_TABLE = """
Dawn     barrel  oak      mountains knot,flame       a8493f 2b2447 6b3f6b c9566b f59a6b ffe7b8
Harbour  gabled  slabs    sea       shell,loop       35688c 0d2b45 1f5f85 4ba3b5 f2b279 fdf0d5
Fern     pointed chequers leaves    reeds,vessel     4d7c5f 16352b 2f6b4a 7fa86a e9b872 f6efd9
Workshop coved   terrazzo tiles     loop,cairn       e6dfd0 1d1d24 1f4e9c d8412f f2b632 f4eddc
Midnight pointed walnut   orbits    armillary,knot   2f3a6b 0c1030 2a2f7a 7a5ac2 f0a24a fdf1cf
Amber    barrel  slabs    skyline   vessel,flame     cf9440 33201c 7a3b2a c96a2e f2b04c fff0c9
Glacier  gabled  terrazzo facets    flame,cairn      a9c9d6 10304f 23689b 5fb4d1 b5e6e8 f7fdfd
Pine     barrel  walnut   forest    cairn,reeds      2f5a52 0f2a2a 24544c 5f937a c3cf9a f7f1d2
Rose     coved   chequers leaves    vessel,loop      d9a0a0 3d2238 83405c c97085 f3b39a fdeee4
Desert   pointed slabs    mountains cairn,vessel     c9774d 40211f 8f3f2b d47a42 f0bb78 fdf0d0
Lagoon   barrel  terrazzo sea       shell,reeds      3a9591 08363f 0f7078 3fbdb0 ffc98a fff7e0
Violet   coved   walnut   facets    knot,loop        6a4a86 1f1240 542b87 b04aa0 f58f8a ffe9c7
Foundry  gabled  oak      skyline   armillary,flame  5b626b 15181f 39424f 7b8794 e8743b fbe3c0
Lemon    barrel  chequers tiles     vessel,knot      e6c65c 1f3340 2a7f7a e8793a f5cf47 fbf6e3
Eclipse  coved   slabs    orbits    armillary,loop   33333b 121216 4a2530 c23b33 eba83f f7ecd4
Heather  pointed oak      mountains reeds,cairn      9386b3 262347 504a85 8f7fba dbb0cd fbeee8
Autumn   gabled  walnut   forest    flame,vessel     9c5a2e 2e1712 752a1b c4571f eda83a fceec4
Cobalt   pointed terrazzo tiles     vessel,shell     2c55a8 0e1f52 1f49ad 6a9be0 e3b04b f7f7f2
Olive    coved   oak      leaves    loop,reeds       8f9658 2a2e17 596329 9aa34e de8f5a f7f0d8
Dusk     barrel  chequers sea       knot,shell       7d3350 1c1533 4f2a5c b0426a f78154 ffdfa8
"""


def _parse(line: str) -> Theme:
    title, roof, floor, style, forms, *colors = line.split()
    wall, *palette = map(from_hex, colors)
    return Theme(title, roof, floor, style, forms.split(","), wall, palette)


THEMES = [_parse(line) for line in _TABLE.strip().splitlines()]
