import contextlib
import sys

from components import SCHEMAS, Light, LightType

import syntity

engine = syntity.Engine(schemas=SCHEMAS)
light = engine.create_world().create_entity("Lamp").add_component(Light, light_type=LightType.SPOT)
light.range = 4
with contextlib.suppress(syntity.ValidationError):
    light.range = "far"  # type: ignore[assignment]
assert light.range == 4 and light.light_type is LightType.SPOT
sys.stdout.write(engine.to_json())
