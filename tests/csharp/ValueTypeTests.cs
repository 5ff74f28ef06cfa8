namespace Syntity.Tests;

/// <summary>Doubles, bytes and lists.</summary>
public class ValueTypeTests(Server server) : ServerTest(server)
{
    private static readonly Engine Inventories = new(Schema.FromFile(Paths.Source("tests/support/inventory.json")));

    private static readonly Dictionary<string, PropertyValue> Values = new()
    {
        ["longitude"] = -0.127758312345,
        ["icon"] = new byte[] { 0, 128, 255 },
        ["tags"] = new[] { "", "🎸" },
        ["slots"] = new[] { 3, 4, 5 },
        ["path"] = new[] { Vector3.One, Vector3.UnitY },
        ["flags"] = new[] { true, false },
        ["weights"] = new[] { 0.5f },
        ["times"] = new[] { 0.1, 1e300 },
        ["serials"] = new[] { long.MinValue },
        ["outline"] = Array.Empty<Vector2>(),
        ["turns"] = new[] { Quaternion.Identity },
    };

    [Fact]
    public void TheyCrossAServerAndServeAsOverrides()
    {
        using World alice = Inventories.Connect(Url);
        EntityComponent bag = alice.CreateEntity("Bag").AddComponent("Inventory");
        alice.Instantiate(bag.Entity.ToJson(), name: "Made", overrides: Values.ToDictionary(entry => $"Inventory.{entry.Key}", entry => entry.Value));
        bag.SetProperties(Values);
        alice.Flush();
        using World bob = Inventories.Connect(Url);
        Assert.All(["Bag", "Made"], name =>
            Assert.All(Values, entry => Assert.Equal(entry.Value, bob.FindEntity(name)!.Value[$"Inventory.{entry.Key}"])));
    }

    [Fact]
    public void TypedAccessorsAndBulkCalls()
    {
        using World world = Inventories.CreateWorld();
        EntityComponent bag = world.CreateEntity().AddComponent("Inventory");
        bag.SetDouble("longitude", 51.123456789012);
        bag.SetBytes("icon", []);
        bag.SetList("tags", new List<string> { "a", "b" });
        bag.SetList("times", [1, 2]);
        Assert.Equal(51.123456789012, bag.GetDouble("longitude"));
        Assert.Empty(bag.GetBytes("icon"));
        Assert.Equal(["a", "b"], bag.GetList<string>("tags"));
        Assert.Equal([1.0, 2.0], bag.GetList<double>("times"));
        Assert.Equal([1, 2], bag.GetList<int>("slots"));
        Assert.Throws<InvalidCastException>(() => bag.GetList<string>("slots"));
        Refused(Status.Type, () => bag.GetList<double>("longitude"), "not a list");
        Refused(Status.Range, () => bag.SetList("slots", [1, 10]), "item 1: 10 is outside");
        Refused(Status.Type, () => bag.SetList("tags", new[] { "a", null }), "item 1: null is not of type string");

        double[] column = [0.123456789012];
        world.ListComponents([bag]).Write("longitude", column);
        Assert.Equal(column[0], (double)bag["longitude"]);
        Assert.NotEqual(0.123456789013, bag["longitude"]);

        Property tags = bag.Type.Properties[2];
        Assert.Equal((PropertyType.StringList, PropertyType.String, 3, "[new]"), (tags.Type, tags.ItemType, tags.MaxItems, tags.DefaultValue.ToString()));
    }
}
