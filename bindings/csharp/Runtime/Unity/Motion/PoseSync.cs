using System;
using System.Numerics;

namespace Syntity
{
    /// <summary>Decides what passes between an entity's Transform component and the object that shows it.</summary>
    internal sealed class PoseSync
    {
        public const ulong TransformType = 1;

        private const int PositionKey = 0;
        private const int RotationKey = 1;
        private const int ScaleKey = 2;

        private readonly Entity _entity;
        private readonly MotionBuffer _motion = new MotionBuffer();
        private LocalPose _latest;
        private bool _isStale;
        private double _editTime;

        public PoseSync(Entity entity)
        {
            _entity = entity;
            Reset();
        }

        /// <summary>Whether this peer may write the Transform, as far as it knows.</summary>
        public bool CanWrite
        {
            get
            {
                ConnectionInfo connection = _entity.World.Connection;
                if (_entity.Lifetime == Lifetime.Local || connection.State == ConnectionState.Offline)
                {
                    return true;
                }

                uint holder = _entity.GetHolder(TransformType);
                return connection.State != ConnectionState.Closed && connection.Role != Role.Read &&
                    (holder == 0 || holder == connection.Peer);
            }
        }

        /// <summary>Writes what differs between two poses, so that a move does not undo another peer's turn.</summary>
        public static void Write(Entity entity, in LocalPose before, in LocalPose after)
        {
            EntityComponent transform = entity.GetComponent(TransformType) ?? entity.EnsureComponent(TransformType);
            if (after.Position != before.Position)
            {
                transform.SetVector3(PositionKey, after.Position);
            }

            if (after.Rotation != before.Rotation)
            {
                transform.SetQuaternion(RotationKey, after.Rotation);
            }

            if (after.Scale != before.Scale)
            {
                transform.SetVector3(ScaleKey, after.Scale);
            }
        }

        /// <summary>Makes the next pose the world's, with no motion towards it.</summary>
        public void Reset()
        {
            _latest = Read();
            _motion.Jump(_latest);
        }

        /// <summary>Ends the motion, now that this peer has written a pose that it already shows.</summary>
        public void TakeOver(in LocalPose shown)
        {
            Reset();

            // Setting a Transform to its own values would disturb a Rigidbody.
            if (_latest.SameAs(shown))
            {
                _motion.Advance(0, out _);
            }
        }

        /// <summary>Takes note of an event about the Transform. Only a peer's edit is motion; the rest are jumps.</summary>
        public void Notice(in WorldEvent happened)
        {
            bool isMotion = happened.Kind == EventKind.PropertyChanged &&
                happened.Origin == EventOrigin.Peer && happened.Cause == EventCause.Edit;
            _editTime = isMotion ? happened.ServerTime : 0;
            _isStale = true;
        }

        /// <summary>Gives the pose to show at a time on the server's clock, or false if there is no new one.</summary>
        public bool Advance(double time, out LocalPose pose)
        {
            // Events carry no values, so all of a frame's make one sample, at the time of the last.
            if (_isStale)
            {
                _isStale = false;
                Sample(time);
            }

            return _motion.Advance(time, out pose);
        }

        // The schema allows any four numbers, and Unity only a unit quaternion.
        private static Quaternion Normalized(Quaternion rotation)
        {
            float length = rotation.Length();
            return Math.Abs(length - 1) < 1e-5 ? rotation
                : float.IsNormal(length) ? Quaternion.Normalize(rotation)
                : Quaternion.Identity;
        }

        private void Sample(double shownTime)
        {
            LocalPose pose = Read();
            if (_editTime > 0)
            {
                _motion.Add(pose, _editTime, shownTime);
            }
            else if (!pose.SameAs(_latest))
            {
                _motion.Jump(pose);
            }

            _latest = pose;
        }

        private LocalPose Read() => _entity.TryGetComponent(TransformType, out EntityComponent transform)
            ? new LocalPose(
                transform.GetVector3(PositionKey), Normalized(transform.GetQuaternion(RotationKey)), transform.GetVector3(ScaleKey))
            : LocalPose.Identity;
    }
}
