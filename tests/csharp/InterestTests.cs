namespace Syntity.Tests;

public class InterestTests(Server server) : ServerTest(server)
{
    [Fact]
    public void EachTermSelectsItsEntities()
    {
        World builder = BuildMuseum();
        World world = Join("Visitor", new ConnectOptions { Interest = new Interest().Subtree("East") });
        Assert.Equal(["East", "Hall", "Vase"], Names(world));
        Assert.Equal((true, false), (world.IsPartial, builder.IsPartial));

        (Interest Interest, string[] Names)[] cases =
        [
            (new Interest().Subtree(builder.FindEntity("East")!.Value, depth: 1), ["East", "Hall"]),
            (new Interest().Subtree(builder.FindEntity("Hall")!.Value.Id, depth: 0), ["East", "Hall"]),
            (new Interest().Roots(depth: 0), ["East", "West"]),
            (new Interest().OfType("Light"), ["Lamp", "West"]),
            (new Interest().OfType(Engine.FindType("Light")!).Subtree("East", 0), ["East", "Lamp", "West"]),
            (new Interest().Near(new Vector3(-100, 0, 0), 5), ["Lamp", "West"]),
            (new Interest().Near("East", 5), ["East", "Hall", "Vase"]),
            (new Interest(), []),
        ];
        Assert.All(cases, each =>
        {
            world.SetInterest(each.Interest);
            Assert.Equal(each.Names, Names(world));
        });

        world.SetInterest(null);
        Assert.Equal((builder.ToJson(), false), (world.ToJson(), world.IsPartial));
    }

    [Fact]
    public async Task WhatLeavesIsNotDestroyedForOthers()
    {
        World builder = BuildMuseum();
        World world = Join("Visitor", new ConnectOptions { Interest = new Interest().Subtree("West") });
        Entity lamp = world.FindEntity("Lamp")!.Value;
        EntityUid id = lamp.Id;
        _ = world.ReadEvents().ToList();

        await world.SetInterestAsync(new Interest().Subtree("West", depth: 0));
        WorldEvent left = Assert.Single(world.ReadEvents(), happened => happened.Kind == EventKind.EntityDestroyed);
        Assert.Equal((id, EventCause.Interest, false), (left.EntityId, left.Cause, lamp.IsAlive));

        Entity west = world.FindEntity("West")!.Value;
        Assert.True(west.IsPartial);
        Refused(Status.State, west.Destroy, "West");
        builder.Sync();
        Assert.NotNull(builder.FindEntity(id));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task SearchesThatOverlapKeepTheirOwnResults(bool isConnected)
    {
        World builder = BuildMuseum();
        using World offline = Engine.CreateWorld();
        offline.LoadJson(builder.ToJson());
        World world = isConnected ? Join("Visitor", new ConnectOptions { Interest = new Interest() }) : offline;

        SearchResults[] found = await Task.WhenAll(
            world.SearchAsync("HALL"), world.SearchAsync("st", limit: 1), world.ListChildrenAsync("West"), world.ListChildrenAsync());
        SearchResult hall = Assert.Single(found[0]);
        Assert.Equal(("Hall", builder.FindEntity("East")!.Value.Id, 1), (hall.Name, hall.ParentId, hall.ChildCount));
        Assert.Equal((1, 2), (found[1].Count, found[1].Total));
        Assert.Equal("Lamp", Assert.Single(found[2]).Name);
        Assert.Equal([null, null], found[3].Select(root => root.ParentId));
        Assert.Equal("Vase", Assert.Single(world.ListChildren(hall.Id)).Name);
        Assert.Equal(found[3][1].Id, Assert.Single(world.ListChildren(skip: 1)).Id);
        Assert.Equal("Lamp", Assert.Single(world.Search("light")).Name);
    }

    [Fact]
    public async Task ARefusalLeavesTheFormerInterest()
    {
        BuildMuseum();
        World world = Join("Visitor", new ConnectOptions { Interest = new Interest().Subtree("West") });
        Refused(Status.Value, () => world.SetInterest(new Interest().Near("East", 0)), "radius");
        await RefusedAsync(Status.NotFound, () => world.SetInterestAsync(new Interest().OfType("Nothing")), "Nothing");
        Refused(Status.Limit, () => world.Search("a", limit: 1001), "1000");
        Refused(Status.State, () => world.Connect(Url, new ConnectOptions { Interest = new Interest() }));
        Assert.Throws<ArgumentOutOfRangeException>(() => new Interest().Roots(depth: -1));
        Assert.Throws<ArgumentOutOfRangeException>(() => world.ListChildren(skip: -1));
        world.Sync();
        Assert.Equal(["Lamp", "West"], Names(world));
    }

    private static IEnumerable<string> Names(World world) => world.Entities.Select(entity => entity.Name).Order();

    private World BuildMuseum()
    {
        World world = Join("Builder");
        (Entity east, Entity west) = (world.EnsureEntity("East"), world.EnsureEntity("West"));
        east.AddComponent("Transform").SetVector3("position", new Vector3(100, 0, 0));
        west.AddComponent("Transform").SetVector3("position", new Vector3(-100, 0, 0));
        world.CreateEntity("Vase", world.CreateEntity("Hall", east));
        world.CreateEntity("Lamp", west).AddComponent("Light");
        world.Flush();
        return world;
    }
}
