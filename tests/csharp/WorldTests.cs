namespace Syntity.Tests;

public class WorldTests : WorldTest
{
    [Fact]
    public void AnEntityIsFoundByItsId()
    {
        Entity root = World.CreateEntity("Root", lifetime: Lifetime.Local);
        Entity child = World.CreateEntity("Child", root, Lifetime.Local);
        Assert.Equal(child, World.FindEntity(World.ParseId(child.Id.ToString())));
        Assert.Null(World.FindEntity(default(EntityUid)));
        Refused(Status.Value, () => World.ParseId("abc"));
        Assert.Equal([root], World.Roots);
        Assert.Equal(Lifetime.Local, child.Lifetime);
    }

    [Fact]
    public void AComponentDescribesItself()
    {
        Entity lamp = World.CreateEntity("Lamp");
        EntityComponent key = lamp.AddComponent(Engine.FindType("Light")!, "key");
        EntityComponent fill = lamp.AddComponent(102, "fill");
        Assert.Equal((lamp, "Light", "fill"), (fill.Entity, fill.Type.Name, fill.Name));
        Assert.True(key.Number < fill.Number);
        Assert.Equal("Light of Entity \"Lamp\"", fill.ToString());

        ulong before = fill.Generation;
        fill["range"] = 3;
        Assert.True(fill.Generation > before);
    }

    [Fact]
    public void ATypedWrapperReachesItsComponent()
    {
        Entity amp = World.CreateEntity("Amp");
        Assert.Null(amp.GetComponent<DistortionAudioEffect>());
        Assert.False(amp.TryGetComponent(out DistortionAudioEffect _));

        var effect = amp.AddComponent<DistortionAudioEffect>();
        effect.Gain = 0.5f;
        Refused(Status.Range, () => effect.Gain = 2);
        Assert.Equal(0.5f, amp["DistortionAudioEffect.gain"]);
        Assert.Equal(effect, amp.GetComponent<DistortionAudioEffect>());
        Assert.Equal(effect, amp.EnsureComponent<DistortionAudioEffect>());
        Assert.Equal(effect, effect.Component.As<DistortionAudioEffect>());
        Assert.Null(effect.Component.As<Emitter>());
        Assert.Null(Add("Light").As<DistortionAudioEffect>());
    }

    [Fact]
    public void ATypedInterfaceReachesEveryImplementer()
    {
        Entity stage = Add("Light").Entity;
        EntityComponent speaker = stage.AddComponent("Speaker");
        Assert.Equal([1, 0.5f], stage.GetComponents<Emitter>().Select(emitter => emitter.Intensity));
        Emitter emitter = speaker.As<Emitter>()!.Value;
        emitter.Intensity = 3;
        Assert.Equal(3, speaker.GetFloat(9));
    }

    [Fact]
    public void APrefabTakesOverridesOrIsNotMade()
    {
        Entity lamp = World.CreateEntity("Lamp");
        World.CreateEntity("Bulb", lamp).AddComponent("Light");
        string prefab = lamp.ToJson();

        Entity copy = World.Instantiate(prefab, lamp, new Dictionary<string, PropertyValue> { ["Bulb/Light.range"] = 9 });
        Assert.Equal((9f, 5f, lamp), ((float)copy["Bulb/Light.range"], (float)lamp["Bulb/Light.range"], copy.Parent));

        string before = World.ToJson();
        Refused(Status.Range, () => World.Instantiate(prefab, null, new Dictionary<string, PropertyValue> { ["Bulb/Light.intensity"] = 11 }));
        Refused(Status.NotFound, () => World.Instantiate(prefab, null, new Dictionary<string, PropertyValue> { ["Wick/Light.range"] = 1 }), "Wick");
        Assert.Equal(before, World.ToJson());
    }

    [Fact]
    public void AnOverrideTakesWhatAPropertyTakesAndIsValidatedInFull()
    {
        Entity box = Add("Everything").Entity;
        box.AddComponent("Bounded");
        string prefab = box.ToJson();
        var values = new Dictionary<string, PropertyValue>
        {
            ["Everything.flag"] = false,
            ["Everything.count"] = long.MinValue,
            ["Everything.amount"] = 0.5,
            ["Bounded.gain"] = 0.0625f,
            ["Everything.label"] = "🎸",
            ["Everything.size"] = new Vector2(3, 4),
            ["Everything.offset"] = new Vector3(5, 6, 7),
            ["Everything.tint"] = Quaternion.Identity,
            ["Everything.tags"] = new Dictionary<string, string> { ["k"] = "é", [""] = "" },
        };
        Entity made = World.Instantiate(prefab, overrides: values, name: "");
        Assert.All(values, given => Assert.Equal(given.Value, made[given.Key]));
        Assert.Equal("", made.Name);

        Entity Make(string path, PropertyValue value) => World.Instantiate(prefab, null, [new(path, value)]);
        Assert.True((bool)Make("Everything.flag", true)["Everything.flag"]);
        Assert.Equal("", (string)Make("Everything.label", "")["Everything.label"]);
        Refused(Status.Option, () => Make("Bounded.curve", "flat"), "in the override \"Bounded.curve\"");
        Refused(Status.Value, () => Make("Bounded.code", "12345"), "maxBytes");
        Refused(Status.Value, () => Make("Everything.amount", 1e300), "too large");
        Refused(Status.Type, () => Make("Everything.label", default), "null is not of type string");
        Refused(Status.Type, () => Make("Everything.tags", new Dictionary<string, string> { ["k"] = null! }), "holds null");
        Assert.Throws<ArgumentNullException>(() => Make(null!, 1));
    }

    [Fact]
    public void ASubtreeMovesUnderAParentInAnotherWorld()
    {
        using World other = Engine.CreateWorld();
        Entity shelf = other.CreateEntity("Shelf");
        Entity lamp = Add("Light").Entity;
        EntityUid id = lamp.Id;
        Entity moved = lamp.MoveTo(other, shelf);
        Assert.Equal((id, shelf, false), (moved.Id, moved.Parent, lamp.IsAlive));
        Assert.Equal(id, moved.MoveTo(World).Id);
    }

    [Fact]
    public void AnExceptionUndoesATransaction()
    {
        Assert.Throws<DivideByZeroException>(void () =>
        {
            using Transaction transaction = World.BeginTransaction();
            World.CreateEntity();
            throw new DivideByZeroException();
        });
        Assert.Empty(World.Entities);
    }

    [Fact]
    public void ACaughtNullStillFailsItsTransaction()
    {
        EntityComponent all = Add("Everything");
        Refused(Status.Type, () =>
        {
            using Transaction transaction = World.BeginTransaction();
            all["count"] = 1;
            Refused(Status.Type, () => all.SetString("label", null!));
            transaction.Commit();
        });
        Assert.Equal(-7, all["count"]);
    }

    [Fact]
    public void ATransactionEndsOnlyItself()
    {
        using Transaction outer = World.BeginTransaction();
        Transaction inner = World.BeginTransaction();
        Transaction copy = inner;
        World.CreateEntity();
        Assert.Equal(Status.State, TryCommit(outer));
        inner.Commit();
        Assert.Equal(Status.State, TryCommit(copy));
        copy.Dispose();
        outer.Commit();
        Assert.Single(World.Entities);
        Assert.Equal(Status.Handle, TryCommit(default));
    }

    [Fact]
    public async Task DisposingATransactionUndoesThoseLeftOpenInsideIt()
    {
        void Abandon()
        {
            using Transaction outer = World.BeginTransaction();
            World.BeginTransaction();
            World.CreateEntity();
        }

        Abandon();
        await OnOwnThread(() => World.Tick(0));
        Assert.Empty(World.Entities);
    }

    [Fact]
    public void EventsAreOptInAndCanBeChosen()
    {
        EntityComponent light = Add("Light");
        Assert.Empty(World.ReadEvents());

        World.RecordEvents(EventKind.PropertyChanged, EventKind.EntityDestroyed);
        (EntityUid id, int number) = (light.Entity.Id, light.Number);
        light["range"] = 1;
        light.Entity.Destroy();
        WorldEvent[] events = [.. World.ReadEvents()];
        Assert.Equal([EventKind.PropertyChanged, EventKind.EntityDestroyed], events.Select(happened => happened.Kind));
        Assert.Equal(
            (id, 102UL, "Light", "range", number, light),
            (events[0].EntityId, events[0].TypeId, events[0].Type?.Name, events[0].Property?.Name, events[0].Number, events[0].Component));

        World.StopRecordingEvents();
        World.CreateEntity().Destroy();
        Assert.Empty(World.ReadEvents());
    }

    [Fact]
    public void UnreadEventsAreBounded()
    {
        using World world = Engine.CreateWorld(new WorldOptions { MaxEvents = 4 });
        world.RecordEvents();
        world.CreateEntities(10);
        Assert.Contains(world.ReadEvents(), happened => happened.Kind == EventKind.Overflow);
    }

    [Fact]
    public void TheLogHasWhatScriptsPrintAndWhatCallsThrow()
    {
        World.KeepLog();
        Add("Script")["scriptSource"] = "CSP.Log('hello 🎸')";
        World.Tick(0);
        Assert.Contains(World.ReadLog(), line => line.Level == LogLevel.Info && line.Text.Contains("hello 🎸"));

        World.KeepLog(LogLevel.Debug);
        string message = Refused(Status.NotFound, () => Add("Lihgt")).Message;
        Assert.Equal(message, Assert.Single(World.ReadLog()).Text);
    }

    [Fact]
    public void ScriptLimitsStopAnEndlessLoop()
    {
        uint depth = World.ScriptLimits.CallDepth;
        World.ScriptLimits.CallTime = TimeSpan.FromMilliseconds(5);
        World.ScriptLimits.Creations = 7;
        Refused(Status.Argument, () => World.ScriptLimits.Messages = 0);
        Assert.Equal((5, 7u, depth), (World.ScriptLimits.CallTime.Milliseconds, World.ScriptLimits.Creations, World.ScriptLimits.CallDepth));

        World.RecordEvents(EventKind.ScriptError);
        Add("Script")["scriptSource"] = "for (;;) {}";
        World.Tick(0);
        Assert.Equal(Status.Limit, Assert.Single(World.ReadEvents()).Status);
    }

    [Fact]
    public void OfflineRequestsAreDoneAtOnce()
    {
        Entity amp = World.CreateEntity();
        World.Flush();
        amp.Claim(808);
        Assert.All([World.FlushAsync(), World.SyncAsync(), amp.ReleaseAsync(808)], task => Assert.True(task.IsCompletedSuccessfully));
        Assert.Equal(ConnectionState.Offline, World.Connection.State);
    }

    [Fact]
    public void BulkCallsCarryEveryPackedType()
    {
        Rows rows = World.CreateEntities(2, Lifetime.Local, "Transform", "Everything");
        ComponentList all = rows.Column("Everything");
        all.Write("flag", [false, true]);
        all.Write("count", new long[] { long.MaxValue, 2 });
        all.Write("amount", [0.5f, 1.5f]);
        all.Write("size", [Vector2.UnitX, Vector2.UnitY]);
        all.Write("offset", [Vector3.UnitX, Vector3.UnitZ]);
        all.Write("tint", [Vector4.UnitX, Vector4.UnitY]);
        Assert.Equal(Vector3.UnitZ, rows[1].Entity["Everything.offset"]);
        Assert.Equal(Lifetime.Local, rows[0].Entity.Lifetime);

        var (flags, counts, amounts) = (new bool[2], new long[2], new float[2]);
        var (sizes, offsets, tints, rotations) = (new Vector2[2], new Vector3[2], new Vector4[2], new Quaternion[2]);
        all.Read("flag", flags);
        all.Read("count", counts);
        all.Read("2", amounts);
        all.Read("size", sizes);
        all.Read("offset", offsets);
        all.Read("tint", tints);
        rows.Column(1).Read("rotation", rotations);
        Assert.Equal((false, long.MaxValue, 0.5f), (flags[0], counts[0], amounts[0]));
        Assert.Equal((true, Vector2.UnitY, Vector3.UnitZ, Vector4.UnitY, Quaternion.Identity), (flags[1], sizes[1], offsets[1], tints[1], rotations[1]));
    }

    [Fact]
    public void ARefusedBulkWriteNamesTheRowAndChangesNothing()
    {
        ComponentList emitters = World.ListComponents([Add("Speaker"), Add("Light")]);
        Refused(Status.Range, () => emitters.Write("intensity", [2f, 11f]), "row 1");
        Refused(Status.Argument, () => emitters.Write("intensity", [2f]));
        Refused(Status.Argument, () => emitters.Read("intensity", new float[1]));
        Refused(Status.Type, () => emitters.Read("intensity", new long[2]));
        Assert.Equal([0.5f, 1], emitters.Select(emitter => emitter.GetFloat("intensity")));
    }

    [Fact]
    public void BulkCallsTakeNoRows()
    {
        World.CreateEntities(0, "Light").Column("Light").Write("range", ReadOnlySpan<float>.Empty);
        Assert.Throws<ArgumentOutOfRangeException>(() => World.CreateEntities(-1));
        Assert.Throws<OverflowException>(() => World.CreateEntities(int.MaxValue, "Light"));
        Assert.Empty(World.Entities);
    }

    private static Status TryCommit(Transaction transaction)
    {
        try
        {
            transaction.Commit();
            return Status.Ok;
        }
        catch (SyntityException error)
        {
            return error.Status;
        }
    }

    [Fact]
    public void SeveralPropertiesAreWrittenTogetherOrNotAtAll()
    {
        EntityComponent light = Add("Light");
        var values = new Dictionary<string, PropertyValue> { ["intensity"] = 2f, ["range"] = 3f };
        light.SetProperties(values);
        Refused(Status.Range, () => light.SetProperties(new Dictionary<string, PropertyValue> { ["range"] = 4, ["intensity"] = 11 }));
        Assert.Equal(values, light.GetProperties());
    }

    [Fact]
    public void AnInstanceTakesAName() =>
        Assert.Equal("Spare", World.Instantiate(World.CreateEntity("Lamp").ToJson(), name: "Spare").Name);
}
