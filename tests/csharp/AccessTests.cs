namespace Syntity.Tests;

public class AccessTests(Server server) : ServerTest(server)
{
    [Fact]
    public void APeerKnowsOwnersAndWhatItMayDoAndExportsWhatItMayRead()
    {
        World admin = Join("Admin");
        foreach ((string name, string right) in new[] { ("House", "write"), ("Diary", "read") })
        {
            EntityComponent access = admin.CreateEntity(name).AddComponent("Access");
            access["owner"] = "ann";
            access[right] = new[] { "owner" };
        }

        admin.CreateEntity("Square");
        admin.Flush();

        var asBob = new ConnectOptions { User = "bob" };
        World bob = Join("Bob", asBob);
        (Entity house, Entity square) = (bob.FindEntity("House")!.Value, bob.FindEntity("Square")!.Value);
        Assert.Equal((false, true), (admin.Connection.IsRestricted, bob.Connection.IsRestricted));
        Assert.Equal(("ann", null, null), (house.Owner, square.Owner, bob.FindEntity("Diary")));
        Assert.Equal((true, false), (house.Can(Deed.Read, 808), house.Can(Deed.Write, "Transform")));
        Assert.Equal((false, true), (house.Can(Deed.AddChild), square.Can(Deed.AddChild)));
        Assert.Contains("gives \"write\" to \"owner\"", house.WhyNot(Deed.Rename));
        Assert.Null(square.WhyNot(Deed.Destroy));
        Assert.Throws<ArgumentException>(() => house.Can(Deed.Write));
        Assert.Throws<ArgumentException>(() => house.Can(Deed.Move, "Transform"));

        Refused(Status.Permission, () => Engine.ExportSpace(Url, null, asBob));
        string scene = Engine.ExportSpace(Url, new ExportOptions { Visible = true }, asBob);
        Assert.Equal((true, false), (scene.Contains("House"), scene.Contains("Diary")));
    }
}
