namespace Syntity.Tests;

/// <summary>A world follows its space's schema, and publishes to it.</summary>
public class LiveSchemaTests(Server server) : ServerTest(server)
{
    private static readonly Engine Empty = new();

    [Fact]
    public void AnEmptyEngineReadsEveryComponentByName()
    {
        AddAmp(Join("Alice"));
        using World world = Empty.Connect(Url);
        EntityComponent effect = world.FindEntity("Amp")!.Value.GetComponent("DistortionAudioEffect")!.Value;
        Assert.Equal(["gain", "level", "mode"], effect.GetProperties().Keys);
        Assert.Same(effect.Type, world.FindType(808));
        Assert.Contains(effect.Type, world.Types);
        Assert.Same(Empty.FindType("Transform"), world.FindType("Transform"));
        Assert.Equal(Empty.Interfaces, world.Interfaces);
        Assert.Null(world.FindType("Distortion"));
        using Engine reflected = world.Reflect();
        using World other = reflected.CreateWorld();
        Assert.Equal(0.25f, other.CreateEntity().AddComponent<DistortionAudioEffect>().Gain);
    }

    [Fact]
    public async Task ATypesAudiencesFollowAPublication()
    {
        World admin = Join("Alice");
        Assert.Equal(["all"], admin.Types.Single(type => type.TypeId == 808).WriteAudiences);
        string guarded = File.ReadAllText(Paths.Effects)
            .Replace("\"properties\": [", """ "access": {"write": ["group:red", "owner"]}, "properties": [""");
        await admin.PublishSchemasAsync([Schema.FromJson(guarded)]);
        ComponentType effect = admin.Types.Single(type => type.TypeId == 808);
        Assert.Equal(["all"], effect.ReadAudiences);
        Assert.Equal(["owner", "group:red"], effect.WriteAudiences);
    }

    [Fact]
    public async Task HeldComponentsRowsAndTypedCodeFollowARename()
    {
        World admin = Join("Alice");
        AddAmp(admin);
        using World world = Empty.Connect(Url);
        world.RecordEvents();
        DistortionAudioEffect typed = FindAmp(world);
        EntityComponent effect = typed.Component;
        Rows rows = world.Query(new Query().Read("DistortionAudioEffect"));

        string renamed = File.ReadAllText(Paths.Effects).Replace("DistortionAudioEffect", "Fuzz").Replace("\"gain\"", "\"drive\"")
            .Replace("\"properties\": [", """ "properties": [{"key": 3, "name": "tone", "type": "int", "defaultValue": 7}, """);
        Assert.Empty(await admin.PublishSchemasAsync([Schema.FromJson(renamed)]));
        world.Sync();
        effect["tone"] = effect.GetInt("tone") + 1;
        Assert.Equal(["SchemaChanged ", "PropertyChanged tone"], world.ReadEvents().Select(happened => $"{happened.Kind} {happened.Property}"));
        rows.Column("Fuzz").Write("gain", [0.75f]);
        Assert.Equal((0.75f, 0.75f), (typed.Gain, rows[0].Get("DistortionAudioEffect").GetFloat("drive")));
        Assert.Equal(("Fuzz", "DistortionAudioEffect"), (effect.Type.Name, Assert.Single(effect.Type.FormerNames)));
        Assert.Equal("drive", effect.Type.FindProperty("gain")!.Name);

        world.Flush();
        admin.Sync();
        Assert.Equal(8, admin.FindEntity("Amp")!.Value["Fuzz.tone"]);

        long before = GC.GetAllocatedBytesForCurrentThread();
        effect.SetInt("tone", effect.Type.Properties.Count);
        Assert.Equal(before, GC.GetAllocatedBytesForCurrentThread());
    }

    [Fact]
    public void TheRemovalOfARetiredTypeNamesItsComponent()
    {
        using World world = Empty.Connect(Url);
        world.PublishSchemas([Note()]);
        EntityComponent note = world.CreateEntity().AddComponent("Note");
        world.RecordEvents(EventKind.ComponentRemoved);
        world.PublishSchemas([Schema.FromJson("""{"typeId": 901, "reserved": true}""")]);
        WorldEvent removal = Assert.Single(world.ReadEvents().ToList());
        Assert.Equal((EventCause.Schema, note, "Note"), (removal.Cause, removal.Component, removal.Type!.Name));
        Assert.Null(world.FindType("Note"));
    }

    [Fact]
    public async Task AFailureSaysWhyAndLooseningIsAskedFor()
    {
        using World world = Empty.Connect(Url);
        var invalid = await Assert.ThrowsAsync<SchemaException>(() => world.PublishSchemasAsync([Note(), Schema.FromJson("[{]", "bad.json")]));
        Assert.Equal(("bad.json", 3), (invalid.Diagnostics[0].File, invalid.Diagnostics[0].Column));
        Assert.Null(world.FindType("Note"));

        world.PublishSchemas([Note(""" "replicate": false, """)]);
        Schema shared = Note(""" "replicate": true, "descripton": "", """);
        Refused(Status.Conflict, () => world.PublishSchemas([shared]), "loosen");
        Assert.Contains("descripton", Assert.Single(world.PublishSchemas([shared], loosen: true)).Message);
        Assert.True(world.FindType("Note")!.IsReplicated);
    }

    private static Schema Note(string members = "") => Schema.FromJson($$"""{"typeId": 901, "name": "Note", {{members}} "properties": []}""");
}
