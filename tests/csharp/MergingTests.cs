namespace Syntity.Tests;

/// <summary>Two peers edit one value at once. A world hears nothing until it is asked to.</summary>
public class MergingTests(Server server) : ServerTest(server)
{
    private static readonly Engine Shops = new(Schema.FromFile(Paths.Source("tests/support/shop.json")));

    private static EntityComponent Open(World world)
    {
        EntityComponent shop = world.EnsureEntity("Shop").EnsureComponent("Shop");
        world.Flush();
        return shop;
    }

    [Fact]
    public void MapsListsAndIncrementsMerge()
    {
        using World alice = Shops.Connect(Url);
        using World bob = Shops.Connect(Url);
        (EntityComponent hers, EntityComponent his) = (Open(alice), Open(bob));
        hers["prices"] = new Dictionary<string, string> { ["gem"] = "3" };
        his["prices"] = new Dictionary<string, string> { ["ore"] = "1" };
        hers.Append("goods", "ore");
        his.SetList("goods", his.GetList<string>("goods").Append("map"));
        hers.RemoveAt("goods", 0);
        his.RemoveAt("goods", 0);
        hers.Append("path", new Vector3(1, 2, 3));
        hers.Increment("takings", 0.1);
        his.Increment("takings", 2);
        his.Increment("visits", long.MaxValue);
        alice.Flush();
        bob.Flush();

        Assert.Equal(["gem", "ore"], his.GetMap("prices").Keys);
        Assert.Equal(["gem", "ore", "map"], his.GetList<string>("goods"));
        Assert.Equal([new Vector3(1, 2, 3)], his.GetList<Vector3>("path"));
        Assert.Equal((0.1 + 2, long.MaxValue), (his.GetDouble("takings"), his.GetInt("visits")));
        Assert.Throws<ValidationException>(() => his.Increment("visits", 1));
        Assert.Throws<ValidationException>(() => his.RemoveAt("goods", -1));
        Assert.Throws<ValidationException>(() => his.Append("goods", default));
    }

    [Fact]
    public void OneOfTwoTransactionsThatRequireAValueStands()
    {
        using World alice = Shops.Connect(Url);
        using World bob = Shops.Connect(Url);
        EntityComponent[] shops = [Open(alice), Open(bob)];
        foreach (EntityComponent shop in shops)
        {
            using Transaction transaction = shop.World.BeginTransaction();
            shop.Entity.Require();
            shop.Entity.RequireUnchanged();
            shop.Require("visits");
            shop.Increment("visits", 1);
            transaction.Commit();
        }

        alice.Flush();
        Assert.Equal(Status.Conflict, Assert.ThrowsAny<SyntityException>(() => bob.Flush()).Status);
        Assert.Equal(1, shops[1].GetInt("visits"));
    }
}
