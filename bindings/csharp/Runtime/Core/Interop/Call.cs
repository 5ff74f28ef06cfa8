using System;

namespace Syntity.Interop
{
    /// <summary>
    /// A thread's turn with a native world. Until it is disposed, the world lives, and so do the
    /// texts that the world lends.
    /// </summary>
    internal readonly ref struct Call
    {
        private readonly WorldGate _gate;

        public Call(WorldGate gate, IntPtr world)
        {
            _gate = gate;
            World = world;
        }

        public IntPtr World { get; }

        /// <summary>Throws for an error. Otherwise says whether the status is Ok, and not Done or Pending.</summary>
        public bool Check(Status status) => status >= Status.Ok ? status == Status.Ok : throw Failure(status);

        public SyntityException Failure(Status status)
        {
            Native.syn_world_get_error(World, out Slice message);
            return SyntityException.For(status, message.Decode());
        }

        public void Dispose() => _gate.Exit();
    }
}
