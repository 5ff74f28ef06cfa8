using System;
using Components;
using Syntity;

using var engine = new Engine(Schemas.Document);
using World world = engine.CreateWorld();
LightComponent light = world.CreateEntity("Lamp").AddComponent<LightComponent>();
light.LightType = LightTypeOption.Spot;
light.Range = 4;
#if MISTAKE
light.Range = "far";
#endif
Console.Write(engine.ToJson());
return light.Range == 4 && light.LightType == LightTypeOption.Spot ? 0 : 1;
