"""Colours are sRGB from 0 to 1, until `linear` turns them into what glTF stores."""

Color = tuple[float, float, float]

WHITE: Color = (1, 1, 1)
BLACK: Color = (0, 0, 0)


def from_hex(text: str) -> Color:
    red, green, blue = bytes.fromhex(text)
    return (red / 255, green / 255, blue / 255)


def mix(a: Color, b: Color, share: float) -> Color:
    return (
        a[0] + (b[0] - a[0]) * share,
        a[1] + (b[1] - a[1]) * share,
        a[2] + (b[2] - a[2]) * share,
    )


def along(ramp: list[Color], share: float) -> Color:
    """The colour at a share of the way from the first to the last."""
    at = min(max(share, 0), 0.9999) * (len(ramp) - 1)
    return mix(ramp[int(at)], ramp[int(at) + 1], at % 1)


def linear(color: Color) -> Color:
    return (color[0] ** 2.2, color[1] ** 2.2, color[2] ** 2.2)
