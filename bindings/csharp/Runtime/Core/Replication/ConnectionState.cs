using Syntity.Interop;

namespace Syntity
{
    /// <summary>Where a world stands with its server.</summary>
    public enum ConnectionState
    {
        /// <summary>The world has never connected.</summary>
        Offline = syn_connection_state.SYN_CONNECTION_OFFLINE,

        /// <summary>The space has not loaded yet.</summary>
        Connecting = syn_connection_state.SYN_CONNECTION_CONNECTING,

        /// <summary>Edits flow both ways.</summary>
        Connected = syn_connection_state.SYN_CONNECTION_CONNECTED,

        /// <summary>Edits show at once, and wait to be sent.</summary>
        Reconnecting = syn_connection_state.SYN_CONNECTION_RECONNECTING,

        /// <summary>For good. The world can be read, not edited.</summary>
        Closed = syn_connection_state.SYN_CONNECTION_CLOSED,
    }
}
