namespace Syntity.Tests;

/// <summary>Undo and redo, offline and on the real server. The rules themselves are tested in C.</summary>
public class HistoryTests(Server server) : ServerTest(server)
{
    private static readonly Engine Shops = new(Schema.FromFile(Paths.Source("tests/support/shop.json")));

    [Fact]
    public async Task StepsGroupsAndPausesOffline()
    {
        using World world = Shops.CreateWorld();
        History history = world.TrackHistory(limitBytes: 100_000);
        EntityComponent shop;
        using (history.Ignore())
        {
            shop = world.CreateEntity("Shop").AddComponent("Shop");
        }

        Assert.Equal((false, 0L), (history.IsPaused, history.SizeBytes));
        string before = world.ToJson();
        using (history.Group())
        {
            shop.Append("goods", "ore");
            shop.Increment("visits", 1);
            Assert.Equal(Status.State, Assert.ThrowsAny<SyntityException>(() => history.Undo()).Status);
        }

        string after = world.ToJson();
        shop.Entity.Destroy();
        Assert.True(history.Undo().Changed);
        Assert.Equal(after, world.ToJson());
        Assert.Empty((await history.UndoAsync()).Skipped);
        Assert.Equal(before, world.ToJson());
        Assert.False(history.Undo().Changed || (await history.UndoAsync()).Changed || history.CanUndo);
        history.Redo();
        Assert.Equal(after, world.ToJson());

        history.Discard(redo: true);
        Assert.Equal((true, false), (history.CanUndo, history.CanRedo));
        history.Clear();
        Assert.False(history.CanUndo);
        history.Stop();
        Assert.Null(world.History);
        Assert.Throws<ArgumentOutOfRangeException>(() => world.TrackHistory(0));
    }

    [Fact]
    public async Task TheServerSkipsWhatAnotherPeerHasChanged()
    {
        using World alice = Shops.Connect(Url);
        EntityComponent shop = alice.CreateEntity("Shop").AddComponent("Shop");
        History history = alice.TrackHistory();
        using (history.Group())
        {
            shop["stock"] = 2;
            shop["visits"] = 2;
        }

        alice.Flush();
        using World bob = Shops.Connect(Url);
        Entity his = bob.FindEntity("Shop")!.Value;
        his["Shop.stock"] = 7;
        bob.Flush();

        Skip skip = Assert.Single((await history.UndoAsync()).Skipped);
        Assert.Equal((shop.Entity.Id, 3200UL, 0, Status.Conflict), (skip.EntityId, skip.TypeId!.Value, skip.Key!.Value, skip.Status));
        Assert.Contains("Shop.stock", skip.Reason);
        Assert.Equal((7L, 0L), (shop.GetInt("stock"), shop.GetInt("visits")));
        Assert.Empty((await history.RedoAsync()).Skipped);
        Assert.Equal((7L, 2L), (shop.GetInt("stock"), shop.GetInt("visits")));
    }
}
