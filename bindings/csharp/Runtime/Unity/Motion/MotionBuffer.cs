using System;
using System.Collections.Generic;

namespace Syntity
{
    /// <summary>The poses that an entity has yet to pass through, each with its time on the server's clock.</summary>
    internal sealed class MotionBuffer
    {
        private const int MostSamples = 128;

        private readonly List<(double Time, LocalPose Pose)> _samples = new List<(double, LocalPose)>();
        private LocalPose _current;
        private bool _hasJumped;

        /// <summary>Forgets the motion, and goes to the pose at once.</summary>
        public void Jump(in LocalPose pose)
        {
            _samples.Clear();
            _current = pose;
            _hasJumped = true;
        }

        /// <summary>Adds a pose to reach at <paramref name="time"/>, while <paramref name="shownTime"/> is being shown.</summary>
        public void Add(in LocalPose pose, double time, double shownTime)
        {
            if (_samples.Count == 0)
            {
                // After a rest it sets off now, not when it last moved.
                _samples.Add((Math.Min(shownTime, time), _current));
            }
            else if (time < _samples[_samples.Count - 1].Time || _samples.Count == MostSamples)
            {
                // The server's clock was set back, or nothing is being shown.
                Jump(pose);
                return;
            }

            _samples.Add((time, pose));
        }

        /// <summary>Gives the pose at a time, and never guesses past the last. False while it rests there.</summary>
        public bool Advance(double time, out LocalPose pose)
        {
            bool moves = _hasJumped || _samples.Count > 0;
            _hasJumped = false;
            while (_samples.Count > 1 && _samples[1].Time <= time)
            {
                _samples.RemoveAt(0);
            }

            if (_samples.Count > 1)
            {
                double share = (time - _samples[0].Time) / (_samples[1].Time - _samples[0].Time);
                _current = share > 0 ? LocalPose.Blend(_samples[0].Pose, _samples[1].Pose, (float)share) : _samples[0].Pose;
            }
            else if (_samples.Count == 1)
            {
                _current = _samples[0].Pose;
                _samples.Clear();
            }

            pose = _current;
            return moves;
        }
    }
}
