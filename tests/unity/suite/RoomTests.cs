using System.Xml.Linq;
using Syntity.Samples;

namespace Syntity.Tests;

/// <summary>Plays the package's sample, beside a visitor in plain C#.</summary>
public class RoomTests(Server server) : SampleTest(server)
{
    [Fact]
    public void VisitorsSeeEachOtherWalk()
    {
        (SyntitySpace space, World guest) = Enter();
        Assert.All(space.World.FindEntity("Room")!.Value.Children, entity => Assert.NotNull(space.Find(entity)!.GetComponent<ShapeView>()));
        Entity avatar = guest.CreateEntity("Guest", lifetime: Lifetime.Session);
        avatar.AddComponent("Transform")["position"] = new Numerics.Vector3(1, 0, 2);
        avatar.AddComponent("UserAvatar")["displayName"] = "<b>Ada";
        Settle(space);
        Near(new(-1, 0, 2), Named("Guest")!.transform.position);
        Frame();
        Assert.Contains(("<b>Ada", false), GUI.Labels);

        Press("Floor", new Vector3(-2, 0, 1));
        Input.IsPressed = false;
        Entity walker = guest.FindEntity("Unity")!.Value;
        Until(() => (PositionOf(walker) - new Numerics.Vector3(2, 0, 1)).Length() < 0.02);
        Assert.Equal(1, Numerics.Vector3.Transform(-Numerics.Vector3.UnitZ, walker.GlobalPose.Rotation).Z, 1e-3);
    }

    [Fact]
    public void AnObjectIsCarriedUnderAuthority()
    {
        (SyntitySpace space, World guest) = Enter();
        Entity crate = guest.FindEntity("Crate")!.Value;
        Press("Crate", Named("Crate")!.transform.position);
        Until(() => crate.GetHolder("Transform") == space.World.Connection.Peer);
        Input.mousePosition = new Vector3(1, -2, 0);
        Until(() => Math.Abs(PositionOf(crate).X + 1) < 1e-4 && Math.Abs(PositionOf(crate).Z + 2) < 1e-4);
        Input.IsPressed = false;
        Until(() => crate.GetHolder("Transform") == 0);
    }

    [Fact]
    public void TheButtonsScriptSwitchesTheLamp()
    {
        (_, World guest) = Enter();
        Light light = Named("Light")!.GetComponent<Light>();
        Assert.True(light.enabled);
        Assert.Equal(-1, Numerics.Vector3.Transform(Numerics.Vector3.UnitZ, light.transform.rotation.Lanes).Y, 1e-4);

        Press("Button", default);
        Input.IsPressed = false;
        Until(() => !light.enabled && !(bool)guest.FindEntity("Lamp")!.Value["LightSource.enabled"]);
        guest.FindEntity("Button")!.Value.PostMessage("entityClick");
        Until(() => light.enabled);
    }

    [Fact]
    public void AfterAScriptReloadTheVisitorEntersAgain()
    {
        (SyntitySpace space, World guest) = Enter();
        EntityUid before = guest.FindEntity("Unity")!.Value.Id;
        Player.ReloadScripts();
        Until(() => space.HasJoined && guest.FindEntity(before) == null);
        Settle(space);
        Assert.Single(guest.Entities, entity => entity.Name == "Unity");
        Assert.NotNull(Named("Unity")!.GetComponent<Visitor>());
    }

    [Fact]
    public void WhatOnlyUnityRefersToIsKeptFromStripping()
    {
        Dictionary<string, XElement> kept = XDocument.Load($"{Package}/Samples~/Room/link.xml").Root!.Descendants()
            .ToDictionary(element => (string)element.Attribute("fullname")!);
        Assert.Equal("all", (string?)kept[typeof(Room).Assembly.GetName().Name!].Attribute("preserve"));
        Assert.All(
            Enum.GetValues<PrimitiveType>().SelectMany(kind => GameObject.CreatePrimitive(kind).Components.Skip(1)),
            part => Assert.Contains(part.GetType().FullName, kept.Keys));
    }

    private (SyntitySpace Space, World Guest) Enter()
    {
        Schemas.Documents.Add(new TextAsset(File.ReadAllText(Paths.Source("samples/room/schema.json"))));
        World guest = Peer();
        SyntitySpace space = Play();
        Settle(space);
        return (space, guest);
    }
}
