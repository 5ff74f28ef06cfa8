using Syntity.Interop;

namespace Syntity
{
    /// <summary>Who gets a message. Where one is wanted, a peer's id will do.</summary>
    public readonly struct Recipient
    {
        private Recipient(uint peer) => Peer = peer;

        /// <summary>The peer that runs the entity's scripts. This is the default value.</summary>
        public static Recipient Runner => new Recipient(Native.SYN_TO_RUNNER);

        /// <summary>Every peer, this one included.</summary>
        public static Recipient All => new Recipient(Native.SYN_TO_ALL);

        internal uint Peer { get; }

        public static implicit operator Recipient(uint peer) => new Recipient(peer);
    }
}
