using System.Text.RegularExpressions;

namespace Syntity.Tests;

/// <summary>Runs the manual's C# examples. Their <c>Console</c> is the one here.</summary>
public class DocumentationTests(Server server) : ServerTest(server)
{
    private Printed Console { get; } = [];

    [Theory]
    [InlineData("docs/csharp.md")]
    [InlineData("docs/large-worlds.md")]
    public void EveryExampleIsInTheTests(string page)
    {
        static string Flat(string code) => Regex.Replace(code, @"\s+", " ");
        string tests = Flat(
            File.ReadAllText(Paths.Source("tests/csharp/DocumentationTests.cs")) +
            File.ReadAllText(Paths.Source("tests/csharp/Support/TypedComponents.cs")));
        MatchCollection examples = Regex.Matches(File.ReadAllText(Paths.Source(page)), "```csharp(.*?)```", RegexOptions.Singleline);
        Assert.NotEmpty(examples);
        Assert.All(examples, example => Assert.Contains(Flat(example.Groups[1].Value), tests));
    }

    [Fact]
    public async Task TheFirstExample()
    {
        (string schemaPath, string url) = (Paths.Effects, Url);

        using var engine = new Engine(Schema.FromFile(schemaPath));
        using World world = await engine.ConnectAsync(url); // offline: engine.CreateWorld()

        Entity amp = world.CreateEntity("Amp");
        EntityComponent effect = amp.AddComponent("DistortionAudioEffect"); // or 808
        effect["gain"] = 0.5;
        try
        {
            effect["gain"] = 2;
        }
        catch (ValidationException error)
        {
            Console.WriteLine(error.Message); // names the property, the value and the rule
        }

        amp.AddComponent("Script")["scriptSource"] = "ThisEntity.getDistortionAudioEffectComponents()[0].level = 0.6";
        world.Tick(1 / 60.0);
        await world.FlushAsync(); // the server has saved it
        await world.SyncAsync(); // others' saved edits are here

        Assert.Contains("gain", Assert.Single(Console));
        Assert.Equal(0.5f, FindAmp(Join("Bob")).Gain);
        PollUntil(world, () =>
        {
            world.Tick(0);
            return effect["level"] == 0.6;
        });
    }

    [Fact]
    public void Reflection()
    {
        Engine engine = Engine;

        foreach (Property property in engine.FindType("DistortionAudioEffect")!.Properties)
        {
            Console.WriteLine($"{property.Name}: {property.DefaultValue}, {property.Options.Count} options");
        }

        Assert.Equal(["gain: 0.25, 0 options", "level: 0.5, 0 options", "mode: 0, 2 options"], Console);
    }

    [Fact]
    public async Task TypesThatChange()
    {
        string url = Url;
        AddAmp(Join("Bob"));

        using var engine = new Engine(); // only the built-in types
        using World world = await engine.ConnectAsync(url); // and now the space's
        EntityComponent effect = world.FindEntity("Amp")!.Value.GetComponent("DistortionAudioEffect")!.Value;

        await world.PublishSchemasAsync(new[]
        {
            Schema.FromJson(@"{""typeId"": 808, ""name"": ""DistortionAudioEffect"", ""properties"": [
                {""key"": 3, ""name"": ""tone"", ""type"": ""float"", ""defaultValue"": 0.5}]}"),
        });
        effect["tone"] = 0.75; // on the handle that you had, as in every other peer

        Assert.Equal(["gain", "level", "mode", "tone"], effect.GetProperties().Keys);
    }

    [Fact]
    public void EntitiesAndValues()
    {
        using World world = Engine.CreateWorld();

        Entity lamp = world.CreateEntity("Lamp");
        lamp.AddComponent("Transform").SetVector3("position", new Vector3(0, 2, 0));
        world.CreateEntity("Bulb", parent: lamp).AddComponent("Light");
        float range = (float)lamp["Bulb/Light.range"];

        string prefab = lamp.ToJson();
        Entity copy = world.Instantiate(prefab, overrides: new Dictionary<string, PropertyValue> { ["Bulb/Light.range"] = 9 });

        using (Transaction transaction = world.BeginTransaction())
        {
            copy.Name = "Spare";
            copy.Parent = lamp;
            transaction.Commit(); // without this, both are undone
        }

        Assert.Equal((5, 9, 4), (range, (float)lamp["Spare/Bulb/Light.range"], copy.GlobalPose.Position.Y));
    }

    [Fact]
    public void TypedComponents()
    {
        using World world = Engine.CreateWorld();
        Entity amp = world.CreateEntity();

        var effect = amp.AddComponent<DistortionAudioEffect>();
        effect.Gain = 0.5f;

        Assert.Equal(0.5, amp["DistortionAudioEffect.gain"]);
    }

    [Fact]
    public void SystemsAndBulk()
    {
        using World world = Engine.CreateWorld();

        world.AddSystem(
            step =>
            {
                foreach (Row row in step.Rows)
                {
                    EntityComponent light = row.Get("Light");
                    light["intensity"] = light.GetFloat("range") / 10;
                }
            },
            new Query().Write("Light").Changed("Light", "range"),
            Stages.PreUpdate);

        Rows lamps = world.CreateEntities(1000, "Transform", "Light");
        float[] ranges = Enumerable.Repeat(20f, lamps.Count).ToArray();
        lamps.Column("Light").Write("range", ranges); // one call, all or nothing; any Span will do
        world.Tick(1 / 60.0);

        Assert.All(lamps.Column("Light"), light => Assert.Equal(2, light.GetFloat("intensity")));
    }

    [Fact]
    public void EventsAndTheLog()
    {
        using World world = Engine.CreateWorld();
        EntityComponent effect = AddAmp(world).Component;
        effect.Entity.AddComponent("Script")["scriptSource"] = "CSP.Log('ready')";

        world.RecordEvents(EventKind.PropertyChanged); // or all kinds, with no argument
        world.KeepLog(LogLevel.Info); // what scripts print, and their errors
        world.ScriptLimits.CallTime = TimeSpan.FromMilliseconds(100);
        effect["level"] = 1;
        world.Tick(1 / 60.0);

        foreach (WorldEvent happened in world.ReadEvents())
        {
            Console.WriteLine($"{happened.Entity.Name}: {happened.Property} is {happened.Component[happened.Key]}");
        }

        foreach (LogLine line in world.ReadLog())
        {
            Console.WriteLine(line);
        }

        Assert.Collection(Console, line => Assert.Equal("Amp: level is 1", line), line => Assert.Matches("^Info: .*ready", line));
    }

    [Fact]
    public async Task Authority()
    {
        (World bob, World world) = (Join("Bob"), Join("Alice"));
        Entity amp = world.CreateEntity("Amp");

        await amp.ClaimAsync("DistortionAudioEffect"); // throws if another peer holds it
        foreach (Peer peer in world.Peers.Where(peer => peer.Id != world.Connection.Peer))
        {
            amp.PostMessage("yourTurn", to: peer.Id);
            await amp.TransferAsync("DistortionAudioEffect", peer.Id);
        }

        bob.Sync();
        Assert.Equal(bob.Connection.Peer, amp.GetHolder(808));
        Assert.Contains(bob.ReadEvents(), happened => happened.Name == "yourTurn");
    }

    [Fact]
    public void SmoothMotion()
    {
        World world = Join("Alice");
        EntityComponent transform = world.CreateEntity("Ball").AddComponent("Transform");
        transform["position"] = Vector3.One;

        var smooth = new Interpolator(world, delay: 0.1);
        var position = (Vector3)smooth.Get(transform, "position"); // in each frame, after Tick
        var rotation = (Quaternion)smooth.Get(transform, "rotation");

        Assert.Equal((Vector3.One, Quaternion.Identity), (position, rotation));
    }

    [Fact]
    public async Task LargeWorlds()
    {
        (Engine engine, string url, World builder) = (Engine, Url, Join("Builder"));
        builder.EnsureEntity("Lobby");
        builder.CreateEntity("Statue").AddComponent("Transform").SetVector3("position", new Vector3(500, 0, 0));
        builder.CreateEntity("Bench").AddComponent("Transform").SetVector3("position", new Vector3(50, 0, 0));
        builder.Flush();

        var lobby = new ConnectOptions { Interest = new Interest().Subtree("Lobby") };
        using World world = await engine.ConnectAsync(url, lobby);

        Entity avatar = world.CreateEntity("Avatar", lifetime: Lifetime.Session);
        avatar.AddComponent("Transform");
        await world.SetInterestAsync(new Interest().Near(avatar, radius: 80));

        foreach (SearchResult found in await world.SearchAsync("statue", limit: 10))
        {
            Console.WriteLine(found.Name); // in or out of the view
        }

        Assert.Equal(["Statue"], Console);
        Assert.Equal(["Avatar", "Bench", "Lobby"], world.Entities.Select(entity => entity.Name).Order());
    }

    private sealed class Printed : List<string?>
    {
        public void WriteLine(object line) => Add(line.ToString());
    }
}
