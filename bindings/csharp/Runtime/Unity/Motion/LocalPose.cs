using System.Numerics;

namespace Syntity
{
    /// <summary>The values of a Transform component: right-handed, and relative to the parent.</summary>
    internal readonly struct LocalPose
    {
        public static readonly LocalPose Identity = new LocalPose(Vector3.Zero, Quaternion.Identity, Vector3.One);

        public LocalPose(Vector3 position, Quaternion rotation, Vector3 scale)
        {
            Position = position;
            Rotation = rotation;
            Scale = scale;
        }

        public Vector3 Position { get; }

        public Quaternion Rotation { get; }

        public Vector3 Scale { get; }

        public bool SameAs(in LocalPose other) => Position == other.Position && Rotation == other.Rotation && Scale == other.Scale;
    }
}
