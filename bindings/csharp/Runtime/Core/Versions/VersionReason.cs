using Syntity.Interop;

namespace Syntity
{
    /// <summary>Why a version was made.</summary>
    public enum VersionReason
    {
        /// <summary>An admin saved it.</summary>
        Named = syn_version_reason.SYN_VERSION_NAMED,

        /// <summary>The space had changed.</summary>
        Automatic = syn_version_reason.SYN_VERSION_AUTOMATIC,

        /// <summary>It is what a restore or a replacing import took away.</summary>
        Restore = syn_version_reason.SYN_VERSION_RESTORE,
    }
}
