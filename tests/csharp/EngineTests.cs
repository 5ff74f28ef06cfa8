using System.Text;

namespace Syntity.Tests;

public class EngineTests : WorldTest
{
    private const string OneBadOneGood = """
        [{"typeId": 1000, "name": "Bad", "properties": [
          {"key": 0, "name": "gain", "type": "flaot", "defaultValue": 0}]},
         {"typeId": 1001, "name": "Good", "properties": []}]
        """;

    [Fact]
    public void TheVersionIsTheAssemblys() => Assert.Equal(typeof(Engine).Assembly.GetName().Version!.ToString(3), Engine.Version);

    [Fact]
    public void AnInvalidSchemaThrowsWithItsPlace()
    {
        var error = Assert.Throws<SchemaException>(() => new Engine(Schema.FromJson(OneBadOneGood, "mine.json")));
        Diagnostic found = Assert.Single(error.Diagnostics);
        Assert.Equal(
            (Status.Schema, Severity.Error, "mine.json", 2, 38, "[0].properties[0].type"),
            (error.Status, found.Severity, found.File, found.Line, found.Column, found.Path));
        Assert.Contains("flaot", found.Message);
        Assert.StartsWith($"mine.json:2:38: error: {found.Message}", error.Message);
        Assert.Equal($"mine.json(2,38): error: {found.Message}", found.ToString());
    }

    [Fact]
    public void InvalidComponentsCanBeSkipped()
    {
        using var engine = new Engine([Schema.FromJson(OneBadOneGood)], skipInvalid: true);
        Assert.Null(engine.FindType("Bad"));
        Assert.NotNull(engine.FindType("Good"));
        Assert.Equal(Severity.Error, Assert.Single(engine.Diagnostics).Severity);
    }

    [Fact]
    public void AMissingFileIsNamed() => Refused(Status.Schema, () => new Engine(Schema.FromFile("absent.json")), "absent.json");

    [Fact]
    public void ALoneSurrogateInASchemaIsRefused() =>
        Refused(Status.Schema, () => new Engine(Schema.FromJson(OneBadOneGood.Replace("flaot", "float").Replace("Good", "G\ud800"))), "UTF-8");

    [Fact]
    public void Utf16BytesLoad()
    {
        byte[] bytes = [.. Encoding.Unicode.GetPreamble(), .. Encoding.Unicode.GetBytes(File.ReadAllText(Paths.Effects))];
        using var engine = new Engine(Schema.FromBytes(bytes));
        Assert.Equal("DistortionAudioEffect", engine.FindType(808)?.Name);
    }

    [Fact]
    public void AFileBecomesTextByItsByteOrderMark()
    {
        foreach (Encoding encoding in new[] { Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode })
        {
            Assert.Equal("é🎸\r\n", TextFile.Decode(encoding.GetBytes("\ufeffé🎸\r\n")));
        }

        Refused(Status.Value, () => TextFile.Decode(Encoding.Latin1.GetBytes("café"), "a.js"), "a.js:1:4: error: the text is not valid UTF-8");
    }

    [Fact]
    public void ItsJsonMakesAnEqualEngine()
    {
        using var copy = new Engine(Schema.FromJson(Engine.ToJson()));
        Assert.Equal(Engine.ToJson(), copy.ToJson());
        Assert.Equal(Engine.Types.Select(type => type.Name), copy.Types.Select(type => type.Name));
    }

    [Fact]
    public void ReflectionHasRangesOptionsAndDefaults()
    {
        ComponentType bounded = Engine.FindType("Bounded")!;
        Property steps = bounded.FindProperty("steps")!;
        Assert.Equal((1, PropertyType.Int), (steps.Key, steps.Type));
        Assert.Equal((-3, 9007199254740993), ((long)steps.Minimum!, (long)steps.Maximum!));
        Assert.Equal([("Vintage", 0L), ("Modern", 5L)], bounded.FindProperty(2)!.Options.Select(option => (option.Name, (long)option.Value)));
        Assert.Null(bounded.FindProperty("mode")!.Minimum);
        Assert.Equal(4, bounded.FindProperty("code")!.MaxBytes);
        Assert.Null(steps.MaxBytes);
        Assert.False(bounded.FindProperty("secret")!.IsScriptable);
        Assert.Null(bounded.FindProperty("absent"));
        Assert.Equal(
            ["true", "-7", "0.25", "plain", "[1, 2]", "[1, 2, 3]", "[1, 2, 3, 4]", "{a: b}"],
            Engine.FindType("org.example.tests/Everything")!.Properties.Select(property => property.DefaultValue.ToString()));
        Assert.Equal(
            ["Bool 1 1", "Int 1 8", "Float 1 4", "String 1 0", "Float 2 8", "Float 3 12", "Float 4 16", "Map 1 0"],
            Engine.FindType("org.example.tests/Everything")!.Properties.Select(property => $"{property.ElementType} {property.LaneCount} {property.PackedSize}"));
    }

    [Fact]
    public void ReflectionHasInterfacesAndFlags()
    {
        ComponentType speaker = Engine.FindType(103)!;
        Assert.Same(Engine.FindType("Emitter"), Assert.Single(speaker.Interfaces));
        Assert.True(speaker.Interfaces[0].IsInterface);
        Assert.Contains(speaker.Interfaces[0], Engine.Interfaces);
        Assert.DoesNotContain(Engine.Types, type => type.IsInterface);
        Assert.Equal((false, false, true, false), (speaker.IsInterface, speaker.IsScriptable, speaker.IsReplicated, speaker.IsBuiltIn));
        Assert.True(Engine.FindType("Transform")!.IsBuiltIn);
    }

    [Fact]
    public void ReflectionHasDescriptionsAndExtras()
    {
        using var engine = new Engine(Schema.FromJson("""
            {"typeId": 1000, "name": "Paint", "id": "org.example/Paint", "description": "Wet.", "replicate": false, "x-icon": "brush",
             "properties": [{"key": 0, "name": "tint", "type": "vec4", "defaultValue": [0, 0, 0, 1], "format": "color", "description": "Hue.", "x-order": 3}]}
            """));
        ComponentType paint = engine.FindType("Paint")!;
        Assert.Equal(("org.example/Paint", "Wet.", false), (paint.Id, paint.Description, paint.IsReplicated));
        Assert.Contains("brush", paint.Extras);
        Assert.Equal(("color", "Hue."), (paint.Properties[0].Format, paint.Properties[0].Description));
        Assert.Contains("x-order", paint.Properties[0].Extras);
    }

    [Fact]
    public void AWorldOutlivesItsEngine()
    {
        var engine = new Engine(Schema.FromFile(Paths.Effects));
        using World world = engine.CreateWorld();
        engine.Dispose();
        engine.Dispose();
        Assert.Equal("gain", world.CreateEntity().AddComponent("DistortionAudioEffect").Type.Properties[0].Name);
        Assert.Throws<ObjectDisposedException>(() => engine.CreateWorld());
        Assert.Throws<ObjectDisposedException>(engine.ToJson);
    }

    [Fact]
    public void AHundredEnginesShareNothing()
    {
        Schema[] schemas = [Schema.FromFile(Paths.Effects), Schema.FromFile(Paths.TestSchema)];
        EntityComponent previous = Add("DistortionAudioEffect");
        for (int round = 0; round < 100; round++)
        {
            Array.Reverse(schemas);
            using var engine = new Engine(schemas);
            World world = engine.CreateWorld();
            EntityComponent effect = world.CreateEntity().AddComponent(808);
            Assert.Equal(0.25f, effect.GetFloat("gain"));
            effect.SetFloat("gain", 1);
            Refused(Status.Handle, () => world.CreateEntity(parent: previous.Entity));
            previous.World.Dispose();
            Assert.False(previous.IsAlive);
            Assert.Throws<ObjectDisposedException>(() => previous.GetFloat("gain"));
            Assert.Equal(1, effect.GetFloat("gain"));
            previous = effect;
        }

        previous.World.Dispose();
    }
}
