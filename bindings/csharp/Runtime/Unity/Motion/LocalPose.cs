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

        public static LocalPose Blend(in LocalPose from, in LocalPose to, float share) => new LocalPose(
            Vector3.Lerp(from.Position, to.Position, share),
            Quaternion.Slerp(from.Rotation, to.Rotation, share),
            Vector3.Lerp(from.Scale, to.Scale, share));

        public bool SameAs(in LocalPose other) => Position == other.Position && Rotation == other.Rotation && Scale == other.Scale;
    }
}
