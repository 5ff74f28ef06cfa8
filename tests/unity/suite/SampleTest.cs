using Syntity.Samples;

namespace Syntity.Tests;

/// <summary>Play mode with the package's Room sample.</summary>
public abstract class SampleTest(Server server) : PlayTest(server)
{
    /// <summary>Returns after the frame in which the sample entered, whose edits have not been sent yet.</summary>
    protected SyntitySpace Play()
    {
        Add<Camera>("Main Camera");
        Add<Room>("Sample", configure: room => room.Url = Url);
        Frame();
        SyntitySpace space = Named(nameof(SyntitySpace))!.GetComponent<SyntitySpace>();
        space.World.ScriptLimits.CallTime = TimeSpan.FromSeconds(10);
        Until(() => space.HasJoined);
        return space;
    }

    protected void Press(string name, Vector3 point)
    {
        Physics.Hit = new RaycastHit { collider = Named(name)!.GetComponentsInChildren<Collider>(false)[0], point = point };
        (Input.mousePosition, Input.IsPressed) = (new Vector3(point.x, point.z, 0), true);
        Frame();
    }
}
