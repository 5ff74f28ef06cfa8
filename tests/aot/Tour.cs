using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;

namespace Syntity.Tests;

/// <summary>Goes through each part of the binding, for runtimes on which xunit cannot run.</summary>
internal static class Tour
{
    private static void Main(string[] arguments)
    {
        using var engine = new Engine(arguments.Skip(1).Select(Schema.FromFile));
        UseSchemas(engine);
        foreach (Action<World> use in new Action<World>[] { UseValues, UseSystems, UseScenes, UseScripts })
        {
            using World world = engine.CreateWorld();
            use(world);
        }

        UseAServerAsync(engine, arguments[0]).GetAwaiter().GetResult();
        AbandonAWorld();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine("The tour is complete.");
    }

    private static void UseSchemas(Engine engine)
    {
        Expect(1f, (float)engine.FindType(808)!.FindProperty("gain")!.Maximum!.Value);
        Expect(1, Thrown<SchemaException>(() => new Engine(Schema.FromJson("[1]")).Dispose()).Diagnostics[0].Line);
    }

    private static void UseValues(World world)
    {
        EntityComponent all = world.CreateEntity("🎸").AddComponent("Everything");
        Expect("🎸", all.Entity.Name);
        PropertyValue[] values =
        [
            true, long.MinValue, 0.1f, "naïve 🎸", new Vector2(1, 2), new Vector3(1, 2, 3), new Vector4(1, 2, 3, 4),
            new Dictionary<string, string> { ["🔑"] = "value" },
        ];
        foreach (PropertyValue value in values)
        {
            int key = all.Type.Properties.First(property => property.Type == value.Type).Key;
            all[key] = value;
            Expect(value, all[key]);
        }

        var effect = all.Entity.AddComponent<DistortionAudioEffect>();
        effect.Gain = 0.5f;
        Expect(Status.Range, Thrown<ValidationException>(() => effect.Gain = 2).Status);
        Expect(0.5f, all.Entity.GetComponents<DistortionAudioEffect>()[0].Gain);
        all.Entity.Destroy();
        Expect(Status.Handle, Thrown<SyntityException>(() => effect.Gain = 1).Status);
    }

    private static void UseSystems(World world)
    {
        ComponentList transforms = world.CreateEntities(3, "Transform").Column("Transform");
        transforms.Write("position", new[] { Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ });
        world.AddSystem(
            step =>
            {
                foreach (Row row in step.Rows)
                {
                    row.Get("Transform").SetVector3("position", row.Entity.GlobalPose.Position * 2);
                }
            },
            new Query().Write("Transform"));
        world.RecordEvents(EventKind.PropertyChanged);
        world.Tick(0);

        var positions = new Vector3[3];
        transforms.Read("position", positions);
        Expect(new Vector3(0, 0, 2), positions[2]);
        Expect(3, world.ReadEvents().Count(happened => happened.Property!.Name == "position"));
        world.AddSystem(_ => throw new TimeoutException("from a system"));
        Expect("from a system", Thrown<TimeoutException>(() => world.Tick(0)).Message);
    }

    private static void UseScenes(World world)
    {
        Entity lamp = world.CreateEntity("Lamp");
        lamp.AddComponent("Light");
        Entity copy = world.Instantiate(lamp.ToJson(), overrides: new Dictionary<string, PropertyValue> { ["Light.range"] = 9f });
        using (world.BeginTransaction())
        {
            copy.Destroy();
        }

        Expect(9f, (float)world.FindEntity(copy.Id)!.Value["Light.range"]);
    }

    private static void UseScripts(World world)
    {
        world.KeepLog();
        world.ScriptLimits.CallTime = TimeSpan.FromSeconds(10);
        world.CreateEntity().AddComponent("Script")["scriptSource"] = "throw new Error('from a script')";
        world.Tick(0);
        Expect(true, world.ReadLog().Any(line => line.Text.Contains("from a script")));
    }

    private static async Task UseAServerAsync(Engine engine, string url)
    {
        using World alice = await engine.ConnectAsync(url, new ConnectOptions { Name = "Alice" });
        using World bob = engine.Connect(url);
        Entity amp = alice.CreateEntity("Amp");
        amp.AddComponent("DistortionAudioEffect")["gain"] = 0.75;
        await amp.ClaimAsync("DistortionAudioEffect");
        await alice.FlushAsync();
        await bob.SyncAsync();

        Entity seen = bob.FindEntity("Amp")!.Value;
        Expect(0.75f, seen.GetComponent<DistortionAudioEffect>()!.Value.Gain);
        Expect("Alice", bob.Peers.Single(peer => peer.Id == seen.GetHolder(808)).Name);
        Expect(Status.Authority, Thrown<SyntityException>(() => seen.Claim(808)).Status);
    }

    private static void AbandonAWorld() => new Engine().CreateWorld().CreateEntity();

    private static void Expect<T>(T expected, T actual)
    {
        if (!Equals(expected, actual))
        {
            throw new InvalidOperationException($"Expected {expected}, and got {actual}.");
        }
    }

    private static T Thrown<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }

        throw new InvalidOperationException("Nothing was thrown.");
    }
}
