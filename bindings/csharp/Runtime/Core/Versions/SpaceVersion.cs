using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A space as it once was, which its server keeps.</summary>
    public sealed class SpaceVersion
    {
        internal SpaceVersion(syn_version_info version)
        {
            Id = version.id;
            Name = version.name.Decode();
            User = version.user.Decode();
            Time = DateTimeOffset.FromUnixTimeMilliseconds((long)Math.Round(version.time * 1000));
            Size = (long)version.byte_count;
            Reason = version.reason;
        }

        public uint Id { get; }

        /// <summary>Empty unless it is named.</summary>
        public string Name { get; }

        /// <summary>Who saved it or restored over it. Empty for an automatic one.</summary>
        public string User { get; }

        /// <summary>For an automatic one, that of its last edit.</summary>
        public DateTimeOffset Time { get; }

        /// <summary>The bytes that it takes on the server.</summary>
        public long Size { get; }

        public VersionReason Reason { get; }

        public override string ToString() => $"Version {Id} \"{Name}\"";
    }
}
