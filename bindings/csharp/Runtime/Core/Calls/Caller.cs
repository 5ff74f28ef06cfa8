using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Who has made a call, as the server says. Offline it is an admin with no peer and no user.</summary>
    public sealed class Caller
    {
        internal Caller(syn_call call)
        {
            Peer = call.peer;
            User = call.user.Decode();
            Role = call.role;
            Groups = call.groups.Decode().Split(',', StringSplitOptions.RemoveEmptyEntries);
        }

        /// <summary>The id of its peer, or 0 offline.</summary>
        public uint Peer { get; }

        public string User { get; }

        public Role Role { get; }

        public IReadOnlyList<string> Groups { get; }
    }
}
