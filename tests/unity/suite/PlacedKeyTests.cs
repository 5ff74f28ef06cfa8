using UnityEditor;
using UnityEngine.SceneManagement;

namespace Syntity.Tests;

public class PlacedKeyTests(Server server) : ProjectTest(server)
{
    [Fact]
    public void TwoScenesEachHaveTheirOwnDoor()
    {
        SaveNew("Hall", "Door");
        SaveNew("Cellar", "Door");
        Assert.NotEqual(Ids("Hall"), Ids("Cellar"));
        Assert.Equal(["Door", "Door"], Peer().Entities.Select(entity => entity.Name));
    }

    [Fact]
    public void RenamingAndReparentingKeepTheEntityAndItsData()
    {
        SaveNew("Hall", "Door");
        Run("Hall");
        SyntitySpace space = Join();
        Named("Door")!.transform.position = new Vector3(1, 2, 3);
        Settle(space);
        Quit();

        Scene hall = Open("Hall");
        GameObject door = Named("Door")!;
        door.name = "Gate";
        door.transform.SetParent(Place(hall, new GameObject("Wall")).transform, false);
        Save(hall, "Hall");
        Run("Hall");
        Join();
        Near(new(1, 2, 3), Named("Gate")!.transform.position);
        Assert.Single(Peer().Entities);
    }

    [Fact]
    public void AnOldProjectKeepsItsEntitiesUnsavedAndAfterARename()
    {
        GameObject table = OldObject("Table"), chair = OldObject("Chair");
        OldObject("Cup", table);
        chair.GetComponent<SyntityEntity>().Key = "saved";
        Write("Hall", table, chair);
        World peer = Peer();
        Entity top = peer.EnsureEntity("Table");
        EntityUid[] stored = [top.Id, peer.EnsureEntity("Table/Cup", top).Id, peer.EnsureEntity("saved").Id];
        peer.Flush();
        Assert.Equal(stored, Ids("Hall"));

        Scene hall = Open("Hall");
        Named("Table")!.name = "Desk";
        Save(hall, "Hall");
        Assert.Equal(stored, Ids("Hall"));
    }

    [Fact]
    public void OpeningAnOldSceneMarksWhatMustBeSaved()
    {
        Write("Hall", OldObject("Door"));
        Quit();
        Scene hall = Open("Hall");
        Assert.Contains(Behaviour("Door"), EditorUtility.Dirty);
        Assert.Contains(Behaviour("Door"), PrefabUtility.Recorded);
        Save(hall, "Hall");
        Quit();
        Open("Hall");
        Assert.DoesNotContain(Behaviour("Door"), EditorUtility.Dirty);
    }

    [Fact]
    public void ADuplicateGetsItsOwnEntityEvenAboveItsOriginal()
    {
        SaveNew("Hall", "Door");
        EntityUid door = Ids("Hall").Single();
        Scene hall = Open("Hall");
        hall.State.Roots.Insert(0, new SavedObject(Named("Door")!).Load());
        Save(hall, "Hall");
        EntityUid[] ids = Ids("Hall");
        Assert.NotEqual(door, ids[0]);
        Assert.Equal(door, ids[1]);
    }

    [Fact]
    public void AnObjectKeepsItsEntityInAnotherSceneButAPastedCopyDoesNot()
    {
        SaveNew("Hall", "Door", "Lamp");
        SaveNew("Cellar");
        EntityUid[] before = Ids("Hall");
        (Scene hall, Scene cellar) = (Open("Hall"), Open("Cellar"));
        Place(cellar, Named("Door")!);
        Place(cellar, new SavedObject(Named("Lamp")!).Load());
        Save(hall, "Hall");
        Save(cellar, "Cellar");
        EntityUid[] after = Ids("Hall", "Cellar");
        Assert.Equal([before[1], before[0]], after[..2]);
        Assert.DoesNotContain(after[2], before);
    }

    [Fact]
    public void UndoingADeletionAndRevertingAnOverrideKeepTheEntity()
    {
        SaveNew("Hall", "Door", "Lamp");
        EntityUid[] before = Ids("Hall");
        Scene hall = Open("Hall");
        (Behaviour("Door").PlacedKey, Behaviour("Door").PlacedIn) = ("", "");
        var deleted = new SavedObject(Named("Lamp")!);
        hall.State.Roots.RemoveAt(1);
        EditorApplication.RaiseHierarchyChanged();
        Place(hall, deleted.Load());
        Save(hall, "Hall");
        Assert.Equal(before, Ids("Hall"));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void ACopiedSceneHasItsOwnEntitiesWhetherOrNotItIsSavedAgain(bool bySaveAs)
    {
        SaveNew("Hall", "Door");
        Scene hall = Open("Hall");
        Files["Copy"] = Files["Hall"];
        if (bySaveAs)
        {
            Save(hall, "Copy");
            Named("Door")!.name = "Gate";
            Save(hall, "Copy");
        }

        EntityUid[] copied = Ids("Copy");
        Assert.NotEqual(Ids("Hall"), copied);
        Save(Open("Copy"), "Copy");
        Assert.Equal(copied, Ids("Copy"));
    }

    [Fact]
    public void EachInstanceOfAPrefabHasItsOwnEntity()
    {
        Write("Hall", OldObject("Door"));
        Quit();
        Open("Hall");
        SavedObject prefab = ImportPrefab(Named("Door")!);
        Write("Unopened", prefab.Load());
        SaveNew("Cellar");
        Scene cellar = Open("Cellar");
        Place(cellar, prefab.Load());
        Place(cellar, prefab.Load());
        Save(cellar, "Cellar");
        Assert.Equal(3, Ids("Hall", "Cellar").Distinct().Count());
        Assert.Equal(Peer().EnsureEntity("Door").Id, Ids("Unopened").Single());
    }

    [Fact]
    public void APrefabThatGainsTheBehaviourNeedsNoSceneToBeSavedAgain()
    {
        SavedObject prefab = ImportPrefab(NewObject("Door"));
        Write("Hall", prefab.Load(), prefab.Load());
        Write("Cellar", prefab.Load());
        EntityUid[] built = Ids("Hall", "Cellar");
        Assert.Equal(3, built.Distinct().Count());
        Save(Open("Hall"), "Hall");
        Assert.Equal(built, Ids("Hall", "Cellar"));
    }

    /// <summary>Spaces hold the entities of scenes that are built but never saved again.</summary>
    [Fact]
    public void ADerivedKeyIsTheSameInEveryVersion()
    {
        Write("Hall", NewObject("Door"));
        Assert.Equal(Peer().EnsureEntity("f74dc2f7b74e95341a6e8a8e601f0cfb").Id, Ids("Hall").Single());
    }

    [Fact]
    public void ACopyThatAScriptMakesGoesByItsPath()
    {
        SaveNew("Hall", "Ball");
        Run("Hall");
        GameObject template = Named("Ball")!;
        template.SetActive(false);
        GameObject copy = UnityEngine.Object.Instantiate(template, null);
        copy.name = "Ball 1";
        copy.SetActive(true);
        SyntitySpace space = Join();
        Assert.Equal(space.World.EnsureEntity("Ball 1"), Behaviour("Ball 1").Entity);
    }

    [Fact]
    public void AKeyThatIsTypedInIsSharedBetweenScenes()
    {
        foreach (string path in new[] { "Hall", "Cellar" })
        {
            SaveNew(path, "Door");
            Scene scene = Open(path);
            Behaviour("Door").Key = "trapdoor";
            Save(scene, path);
            Assert.Equal(Peer().EnsureEntity("trapdoor").Id, Ids(path).Single());
        }
    }

    private static SyntityEntity Behaviour(string name) => Named(name)!.GetComponent<SyntityEntity>();

    private void SaveNew(string path, params string[] names)
    {
        Scene scene = NewScene();
        Array.ForEach(names, name => Place(scene, NewObject(name)));

        // The second save stores the GUID that the first gave the scene.
        Save(scene, path);
        Save(scene, path);
        Quit();
    }
}
