namespace Syntity.Tests;

public class TargetTests(Server server) : PlayTest(server)
{
    [Fact]
    public void ACameraIsFollowedAndWhatLeavesStaysForOthers()
    {
        World peer = PeerWithCrates(0, 100);
        Transform camera = new GameObject("Camera").transform;
        SyntitySpace space = JoinAround(camera);
        Assert.Equal(["0"], Names(space.World));
        Assert.NotNull(Named("0"));

        camera.position = new Vector3(-100, 0, 0); // Unity's X is mirrored.
        Until(() => Named("100") != null && Named("0") == null);
        Settle(space);
        Assert.Equal(["0", "100"], Names(peer));

        UnityEngine.Object.Destroy(camera.gameObject);
        RunFor(0.4);
        Assert.Equal(["100"], Names(space.World));

        space.Radius = 0;
        Until(() => Named("0") != null);
        Assert.False(space.World.IsPartial);
    }

    [Fact]
    public void ATargetThatNeverRestsStaysWithinTheServersLimit()
    {
        PeerWithCrates(0, 100);
        Transform camera = new GameObject("Camera").transform;
        SyntitySpace space = JoinAround(camera);

        // The server takes 100 changes at once. A refusal would be a warning, which fails the test.
        for (int frame = 0; frame < 300; frame++)
        {
            camera.position = new Vector3(0, frame * 50, 0);
            Settle(space);
        }

        camera.position = new Vector3(-100, 0, 0);
        Until(() => Named("100") != null);
    }

    [Fact]
    public void TheServerFollowsASharedTarget()
    {
        World peer = PeerWithCrates(0, 100);
        var player = Add<SyntityEntity>("Player", configure: placed => placed.Lifetime = Lifetime.Session);
        SyntitySpace space = JoinAround(player.transform);
        RunFor(0.4);
        Settle(space);

        // No frame runs, so only the server can have moved the view.
        Entity entity = player.Entity;
        entity["Transform.position"] = new Numerics.Vector3(100, 0, 0);
        Assert.True(SpinWait.SpinUntil(() => Polled(space.World).SequenceEqual(["100", "Player"]), TimeSpan.FromSeconds(20)));
        Settle(space);
        Assert.Equal(["0", "100", "Player"], Names(peer));
    }

    [Fact]
    public void AViewThatIsTooLargeIsReportedOnceAndComesWhenItFits()
    {
        using Server strict = Server.WithFlags("--max-view", "2");
        Url = strict.NewSpace();
        World peer = PeerWithCrates(0, 100, 101, 102);
        Transform camera = new GameObject("Camera").transform;
        SyntitySpace space = JoinAround(camera);

        camera.position = new Vector3(-100, 0, 0);
        RunFor(1.5);
        Logged(LogType.Warning, "The view stays where it was");
        Assert.Equal(["0"], Names(space.World));

        peer.FindEntity("102")!.Value.Destroy();
        Until(() => Named("101") != null);

        AddCrate(peer, 103);
        Until(() => Named("101") == null);
        peer.FindEntity("103")!.Value.Destroy();
        Until(() => Named("101") != null);
        Logged(LogType.Error, "limit");
        Debug.Lines.RemoveAll(line => line.Text.Contains("The view stays where it was"));
        space.enabled = false;
        peer.Disconnect();
    }

    [Fact]
    public void APlacedObjectOutsideTheViewIsHiddenAndResetsNothing()
    {
        World peer = Peer();
        Entity stored = peer.EnsureEntity("automatic");
        stored.Name = "Renamed";
        stored.EnsureComponent("Transform").SetVector3("position", new(100, 0, 0));
        stored.EnsureComponent("PrefabReference");
        peer.Flush();
        var door = Add<SyntityEntity>("Door", configure: placed => (placed.PlacedKey, placed.PrefabName) = ("automatic", "Door"));
        Add<SyntityEntity>("Gate", configure: placed => placed.PlacedKey = "new");
        Transform camera = new GameObject("Camera").transform;
        SyntitySpace space = JoinAround(camera);

        Until(() => !door.gameObject.activeSelf);
        Settle(space);
        Assert.Equal(["Gate", "Renamed"], Names(peer));
        Assert.Equal(new(100, 0, 0), PositionOf(stored));

        camera.position = new Vector3(-100, 0, 0);
        Until(() => door.IsBound);
        Assert.True(door.gameObject.activeSelf);
        Near(new(-100, 0, 0), door.transform.position);
    }

    [Fact]
    public void AReadersPlacedObjectWaitsForItsEntity()
    {
        using Server locked = Server.WithSecret();
        Url = locked.NewSpace();
        World peer = Peer(locked.Token(Url, "ada", "admin"));
        peer.EnsureEntity("Door").EnsureComponent("Transform").SetVector3("position", new(100, 0, 0));
        peer.Flush();
        var door = Add<SyntityEntity>("Door");
        SyntitySpace space = Enable(space => (space.Radius, space.Token) = (10, locked.Token(Url, "bob", "read")));
        Until(() => space.HasJoined);
        Assert.False(door.gameObject.activeSelf);

        space.transform.position = new Vector3(-100, 0, 0);
        Until(() => door.IsBound);
        Near(new(-100, 0, 0), door.transform.position);
        space.enabled = false;
        peer.Disconnect();
    }

    private static IEnumerable<string> Names(World world) => world.Entities.Select(entity => entity.Name).Order(StringComparer.Ordinal);

    private static IEnumerable<string> Polled(World world)
    {
        world.Poll();
        return Names(world);
    }

    private static void AddCrate(World world, int x)
    {
        Entity crate = world.CreateEntity($"{x}");
        crate.AddComponent("Transform").SetVector3("position", new(x, 0, 0));
        crate.AddComponent("PrefabReference").SetString(0, "Crate");
        world.Flush();
    }

    private World PeerWithCrates(params int[] places)
    {
        World peer = Peer();
        Array.ForEach(places, x => AddCrate(peer, x));
        return peer;
    }

    private SyntitySpace JoinAround(Transform target)
    {
        SyntitySpace space = Enable(space =>
        {
            (space.Target, space.Radius) = (target, 10);
            space.Prefabs.Add(new PrefabEntry { Name = "Crate", Prefab = Prefab() });
        });
        Until(() => space.HasJoined);
        return space;
    }

    private void RunFor(double seconds)
    {
        DateTime end = DateTime.UtcNow.AddSeconds(seconds);
        Until(() => DateTime.UtcNow > end);
    }
}
