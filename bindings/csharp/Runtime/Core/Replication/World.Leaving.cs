using System;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    public sealed partial class World
    {
        /// <summary>
        /// Raised if an edit was not saved when the world is disposed or collected, or when the process
        /// ends. With no handler, the message goes to the error stream, and the process ends with the
        /// exit code 1 in place of 0. A handler must not use the world.
        /// </summary>
        public event Action<SyntityException>? SaveFailed
        {
            add => Gate.SaveFailed += value;
            remove => Gate.SaveFailed -= value;
        }

        /// <summary>
        /// Waits for the edits to be saved, then ends the session. The world can still be read. It throws if
        /// an edit may not be saved, or was refused and no flush has reported that. WebGL sends, and cannot wait.
        /// </summary>
        /// <param name="timeout">For how long to wait on a save that makes no progress: 10 seconds unless given.</param>
        public void Disconnect(TimeSpan? timeout = null)
        {
            uint patience = Platform.IsWebGl ? 0 : Timeouts.Patience(timeout);
            MoveDestinations.Wait(timeout ?? TimeSpan.FromMilliseconds(patience));
            while (!TryLeave(patience, Requests.BlockingTurnMilliseconds))
            {
                Thread.Yield();
            }
        }

        /// <summary>Like <see cref="Disconnect"/>, without blocking. It waits in WebGL too.</summary>
        public async Task DisconnectAsync(TimeSpan? timeout = null)
        {
            uint patience = Timeouts.Patience(timeout);
            _ = MoveDestinations.WaitAsync(CancellationToken.None);
            while (!TryLeave(patience, 0))
            {
                await Requests.PauseAsync();
            }
        }

        /// <summary>Ends the session at once, and discards the edits that have not been sent.</summary>
        public void Abandon()
        {
            using Call call = Gate.Enter();
            call.Check(Native.syn_world_abandon(call.World));
            Requests.Settle(call);
        }

        private bool TryLeave(uint patience, uint waitMilliseconds)
        {
            using Call call = Gate.Enter();
            try
            {
                bool hasLeft = call.Check(Native.syn_world_leave(call.World, patience));
                if (!hasLeft)
                {
                    call.Check(Native.syn_world_poll(call.World, waitMilliseconds));
                }

                return hasLeft;
            }
            finally
            {
                Requests.Settle(call);
            }
        }
    }
}
