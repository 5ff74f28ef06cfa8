namespace Syntity.Tests;

public class MotionTests
{
    [Fact]
    public void MirroringATurnedPointGivesTheMirroredPointTurned()
    {
        var turn = Numerics.Quaternion.CreateFromYawPitchRoll(0.3f, 1.1f, -0.7f);
        var point = new Numerics.Vector3(1, 2, 3);
        Assert.Equal(new Vector3(-1, 2, 3), point.ToUnityPosition());
        Numerics.Vector3 inUnity = Numerics.Vector3.Transform(point.ToUnityPosition().Lanes, turn.ToUnityRotation().Lanes);
        Assert.Equal(0, (inUnity - Numerics.Vector3.Transform(point, turn).ToUnityPosition().Lanes).Length(), 1e-5);
        Assert.Equal((point, turn), (point.ToUnityPosition().ToSyntityPosition(), turn.ToUnityRotation().ToSyntityRotation()));
        Assert.False(float.IsNegative(default(Vector3).ToSyntityPosition().X));
    }

    [Fact]
    public void ColoursAreLinearInASpaceAndAlphaIsKept()
    {
        Numerics.Vector4 linear = new Color(0.5f, 0, 1, 0.5f).ToSyntityRgba();
        Assert.Equal(0, (linear - new Numerics.Vector4(0.21404f, 0, 1, 0.5f)).Length(), 1e-4);
        Assert.Equal(0.5, linear.ToUnityColor().r, 1e-4);
        Assert.Equal((0.5f, 1f), (linear.ToUnityColor().a, Numerics.Vector3.Zero.ToUnityColor().a));
    }
}
