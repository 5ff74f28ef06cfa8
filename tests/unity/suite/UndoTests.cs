namespace Syntity.Tests;

public class UndoTests(Server server) : PlayTest(server)
{
    [Fact]
    public void ADragAndADestroyAreUndoneAndPlacingIsNoStep()
    {
        SyntitySpace space = Join();
        History history = space.World.TrackHistory();
        var vase = Add<SyntityEntity>("Vase");
        Settle(space);
        Assert.False(history.CanUndo);

        history.BeginGroup();
        vase.transform.position = new Vector3(1, 0, 0);
        Frame();
        vase.transform.position = new Vector3(2, 0, 0);
        space.SendMoves();
        history.EndGroup();
        vase.Entity.Destroy();
        Settle(space);
        Assert.False(vase.gameObject.activeSelf);

        Assert.Empty(Await(history.UndoAsync()).Skipped);
        Settle(space);
        Assert.True(vase.gameObject.activeSelf);
        Near(new(2, 0, 0), vase.transform.position);
        Assert.Empty(Await(history.UndoAsync()).Skipped);
        Settle(space);
        Near(new(0, 0, 0), vase.transform.position);
        Assert.Equal((false, true), (history.CanUndo, history.CanRedo));
    }
}
