using System.Numerics;

namespace Syntity
{
    /// <summary>Where an entity is, with its ancestors applied: right-handed, Y up, in metres.</summary>
    public readonly struct GlobalPose
    {
        public Vector3 Position { get; }

        public Quaternion Rotation { get; }

        public Vector3 Scale { get; }
    }
}
