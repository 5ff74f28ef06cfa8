namespace Syntity.Tests;

public class MotionTests
{
    private readonly MotionBuffer _motion = new();

    public MotionTests()
    {
        _motion.Jump(At(0));
        _motion.Advance(0, out _);
    }

    [Fact]
    public void ItFollowsTheServersTimesAndNotThoseOfArrival()
    {
        _motion.Add(At(10), time: 101, shownTime: 100);
        _motion.Add(At(40), time: 104, shownTime: 100);
        _motion.Add(At(0), time: 105, shownTime: 100);
        Assert.Equal([0f, 5, 10, 25, 20, 0], new[] { 99, 100.5, 101, 102.5, 104.5, 200 }.Select(Shown));
        Assert.False(_motion.Advance(201, out _));
    }

    [Fact]
    public void AfterARestItSetsOffWithoutALeap()
    {
        _motion.Add(At(10), 101, 100);
        Assert.Equal(10, Shown(101));
        _motion.Add(At(20), 501, 500);
        Assert.Equal([10f, 15], new[] { 500, 500.5 }.Select(Shown));
    }

    [Theory]
    [InlineData(99, 100)] // It came too late.
    [InlineData(100, 100)]
    public void APoseThatIsDueIsShownAtOnce(double time, double shownTime)
    {
        _motion.Add(At(7), time, shownTime);
        _motion.Add(At(8), time, shownTime);
        Assert.Equal(8, Shown(shownTime));
    }

    [Fact]
    public void AClockThatIsSetBackDoesNotStallIt()
    {
        _motion.Add(At(1), 9001, 9000);
        _motion.Add(At(2), 11, 10);
        Assert.Equal(2, Shown(10));
    }

    [Fact]
    public void ItTurnsTheShortWay()
    {
        var quarter = Numerics.Quaternion.CreateFromAxisAngle(Numerics.Vector3.UnitY, MathF.PI / 2);
        _motion.Add(new LocalPose(default, -quarter, Numerics.Vector3.One), 2, 0);
        _motion.Advance(1, out LocalPose pose);
        Assert.Equal(MathF.Sqrt(0.5f), Numerics.Vector3.Transform(Numerics.Vector3.UnitZ, pose.Rotation).X, 1e-5);
    }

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

    private static LocalPose At(float x) => new(new Numerics.Vector3(x, 0, 0), Numerics.Quaternion.Identity, Numerics.Vector3.One);

    private float Shown(double time)
    {
        _motion.Advance(time, out LocalPose pose);
        return MathF.Round(pose.Position.X, 3);
    }
}
