namespace Syntity.Tests;

/// <summary>Exporting, importing, purging and reading data that has no schema.</summary>
public class BackupTests(Server server) : ServerTest(server)
{
    private static readonly Engine Bare = new();

    private static readonly Property Gain = Engine.FindType(808)!.Properties.Single(property => property.Name == "gain");

    /// <summary>An export also has the types that no entity uses.</summary>
    private static string EntitiesIn(string scene) => scene[scene.IndexOf("\"entities\"", StringComparison.Ordinal)..];

    [Fact]
    public async Task ARestoreDoesWhatItsDryRunSaid()
    {
        World world = Join("Ann");
        DistortionAudioEffect effect = AddAmp(world);
        string backup = Engine.ExportSpace(Url);
        Assert.Equal(EntitiesIn(world.ToJson()), EntitiesIn(backup));
        effect.Gain = 1;
        world.CreateEntity("Extra");
        world.Flush();

        ImportSummary foreseen = Engine.ImportSpace(Url, backup, new ImportOptions { Replace = true, DryRun = true });
        Assert.Equal((0, 1, 1, 0, false), (foreseen.Created, foreseen.Changed, foreseen.Destroyed, foreseen.Unchanged, foreseen.IsNewSpace));
        Assert.Equal(EntitiesIn(world.ToJson()), EntitiesIn(await Engine.ExportSpaceAsync(Url)));
        Assert.Equal(foreseen, await Engine.ImportSpaceAsync(Url, backup, new ImportOptions { Replace = true }));
        world.Sync();
        Assert.Equal(EntitiesIn(backup), EntitiesIn(world.ToJson()));
    }

    [Fact]
    public async Task OnlyAnImportThatSucceedsMakesASpace()
    {
        using World offline = Engine.CreateWorld();
        offline.CreateEntity("A");
        string scene = offline.ToJson();
        Assert.Equal(Status.NotFound, Refusal(() => Engine.ImportSpace(Url, scene, null, new ConnectOptions { MustExist = true })));
        Assert.Equal(Status.Scene, Refusal(() => Engine.ImportSpace(Url, "{")));
        using var stop = new CancellationTokenSource();
        var cancelling = new ImportOptions { OnProgress = _ => stop.Cancel() };
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => Engine.ImportSpaceAsync(Url, scene, cancelling, null, stop.Token));
        Assert.Equal(Status.NotFound, Refusal(() => Engine.ExportSpace(Url)));

        var seen = new List<JobProgress>();
        void Note(JobProgress progress)
        {
            progress.SetToken("");
            seen.Add(progress);
        }

        Assert.True(Engine.ImportSpace(Url, scene, new ImportOptions { OnProgress = Note }).IsNewSpace);
        Assert.Equal([true, false], seen.Where(now => now.Step == JobStep.Sending).Select(now => now.IsDryRun).Distinct());
        Assert.Throws<InvalidOperationException>(() => seen[0].SetToken(""));
        Assert.Equal(EntitiesIn(scene), EntitiesIn(Engine.ExportSpace(Url)));
    }

    [Fact]
    public async Task ASceneStreamsInPieces()
    {
        using World offline = Engine.CreateWorld();
        for (int index = 0; index < 12_000; index++)
        {
            offline.CreateEntity("Étage");
        }

        byte[] scene = System.Text.Encoding.UTF8.GetBytes(offline.ToJson());
        using var source = new MemoryStream([0, .. scene]) { Position = 1 };
        Assert.Equal(12_000, Engine.ImportSpaceFrom(Url, source).Created);
        source.Position = 1;
        Assert.Equal(12_000, (await Engine.ImportSpaceFromAsync(Url, source, new ImportOptions { Replace = true })).Unchanged);

        var fractions = new List<double>();
        using var twice = new MemoryStream();
        Engine.ExportSpaceTo(Url, twice, new JobOptions { OnProgress = now => fractions.Add(now.Fraction) });
        await Engine.ExportSpaceToAsync(Url, twice);
        string export = Engine.ExportSpace(Url);
        Assert.True(System.Text.Encoding.UTF8.GetString(twice.ToArray()) == export + export);
        Assert.True(EntitiesIn(export) == EntitiesIn(offline.ToJson()));
        Assert.Contains(fractions, fraction => fraction is > 0 and < 1);
    }

    [Fact]
    public async Task APurgeTakesAKeyOrATypeThatTheEngineNeedNotKnow()
    {
        World world = Join("Ann");
        DistortionAudioEffect effect = AddAmp(world);
        float unset = effect.Gain;
        effect.Gain = 1;
        world.Flush();
        using World admin = Bare.Connect(Url);
        Assert.Equal(Status.Argument, Refusal(() => admin.Purge(808, -1)));
        admin.Purge(808, Gain.Key);
        world.Sync();
        Assert.Equal(unset, effect.Gain);
        await world.PurgeAsync("DistortionAudioEffect");
        Assert.Empty(world.FindEntity("Amp")!.Value.Components);
    }

    [Fact]
    public void APeerWithNoSchemaReadsValuesAndGetsTheirEvents()
    {
        World world = Join("Ann");
        DistortionAudioEffect effect = AddAmp(world);
        world.PublishSchemas([Schema.FromJson("""{"typeId": 808, "reserved": true}""")]); // The writer still has the type.
        using World tool = Bare.Connect(Url, worldOptions: new WorldOptions { UnknownEvents = true });
        tool.RecordEvents(EventKind.PropertyChanged);
        effect.Gain = 0.1f;
        world.Flush();
        tool.Sync();

        WorldEvent changed = Assert.Single(tool.ReadEvents());
        Assert.Equal((808UL, Gain.Key, default(EntityComponent)), (changed.TypeId, changed.Key, changed.Component));
        UnknownComponent component = Assert.Single(changed.Entity.GetUnknownComponents());
        Assert.Equal((808UL, changed.Number), (component.TypeId, component.Number));
        Assert.Null(component.Type);
        UnknownValue value = component.Values.Single(each => each.Key == Gain.Key);
        Assert.Equal((PropertyType.Float, 0.1f, "0.1", false), (value.Type, (float)value.Value, value.Json, value.IsDisputed));
        Assert.Empty(world.FindEntity("Amp")!.Value.GetUnknownComponents());
    }

    private static Status Refusal(Action action) => Assert.ThrowsAny<SyntityException>(action).Status;
}
