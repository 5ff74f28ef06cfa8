using Syntity.Interop;

namespace Syntity
{
    /// <summary>Who sees an entity, and for how long.</summary>
    public enum Lifetime
    {
        /// <summary>Replicated and saved.</summary>
        Persistent = syn_lifetime.SYN_LIFETIME_PERSISTENT,

        /// <summary>Replicated, and gone when its creator's session ends.</summary>
        Session = syn_lifetime.SYN_LIFETIME_SESSION,

        /// <summary>In this world alone.</summary>
        Local = syn_lifetime.SYN_LIFETIME_LOCAL,
    }
}
