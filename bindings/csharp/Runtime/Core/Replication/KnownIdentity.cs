using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A world's user and groups, kept so that reading its connection each frame allocates nothing.</summary>
    internal sealed class KnownIdentity
    {
        private readonly byte[] _user;
        private readonly byte[] _groups;

        public KnownIdentity(in syn_connection_info connection)
        {
            _user = connection.user.Bytes.ToArray();
            _groups = connection.groups.Bytes.ToArray();
            User = connection.user.Decode();
            Groups = Array.AsReadOnly(connection.groups.Decode().Split(',', StringSplitOptions.RemoveEmptyEntries));
        }

        public string User { get; }

        public IReadOnlyList<string> Groups { get; }

        public bool Matches(in syn_connection_info connection) =>
            connection.user.Bytes.SequenceEqual(_user) && connection.groups.Bytes.SequenceEqual(_groups);
    }
}
