using System;
using Syntity.Interop;

namespace Syntity
{
    public sealed partial class World
    {
        /// <summary>Null unless it tracks one.</summary>
        public History? History { get; internal set; }

        /// <summary>Starts to keep this world's edits, to undo and redo. A second call gives the same history.</summary>
        /// <param name="limitBytes">The most memory that the steps may take. 64 MiB unless given.</param>
        public History TrackHistory(long? limitBytes = null)
        {
            if (limitBytes < 1)
            {
                throw new ArgumentOutOfRangeException(nameof(limitBytes), limitBytes, "A history needs some memory.");
            }

            using Call call = Gate.Enter();
            call.Check(Native.syn_world_track_history(call.World, (ulong)(limitBytes ?? 0)));
            return History ??= new History(this);
        }
    }
}
