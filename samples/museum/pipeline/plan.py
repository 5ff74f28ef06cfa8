"""The measures that the pipeline and the page agree on, in metres.

The wings stand in a ring. In a wing's own frame, -Z leads to the next one and +X is outwards.
"""

import json
import math
from pathlib import Path

_plan = json.loads((Path(__file__).parent.parent / "plan.json").read_text(encoding="utf-8"))

WINGS: int = _plan["wings"]
RING_RADIUS: float = _plan["ringRadius"]
HALF_WIDTH: float = _plan["halfWidth"]
HALF_LENGTH: float = _plan["halfLength"]
#: Between the columns of one wall.
BAYS: int = _plan["bays"]
DOOR_HALF_WIDTH: float = _plan["doorHalfWidth"]
#: The angle from one wing to the next.
TURN = math.tau / WINGS
