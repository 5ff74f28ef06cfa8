// Holds a dial until its gain is 0.25, then turns it and adds another.
using System;
using Components;
using Syntity;

using var engine = new Engine(Schemas.Document);
using World world = engine.Connect(args[0]);
Entity amp = world.FindEntity("Amp")!.Value;
Dial dial = amp.GetComponent<Dial>()!.Value;
Console.WriteLine("holds it");

while (dial.Gain != 0.25f)
{
    world.Sync();
}
dial.Turns += 1;
amp.AddComponent<Dial>().Gain = 0.75f;
world.Flush();
