using Syntity.Interop;

namespace Syntity
{
    /// <summary>A world that has joined a space, as it was when it was listed.</summary>
    public sealed class Peer
    {
        /// <summary>Stands for a peer's id where the server's own scripts act. No listed peer has it.</summary>
        public static uint ServerId => Native.SYN_SERVER_PEER;

        internal Peer(syn_peer_info peer)
        {
            Id = peer.peer;
            User = peer.user.Decode();
            Name = peer.name.Decode();
            Role = peer.role;
            IsConnected = peer.connected;
        }

        /// <summary>Its number within the space, never 0.</summary>
        public uint Id { get; }

        /// <summary>Whom its token names.</summary>
        public string User { get; }

        /// <summary>What it calls itself.</summary>
        public string Name { get; }

        public Role Role { get; }

        /// <summary>False while its session waits for it to come back.</summary>
        public bool IsConnected { get; }

        public override string ToString() => $"Peer {Id} \"{Name}\"";
    }
}
