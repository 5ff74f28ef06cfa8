using Syntity.Interop;

namespace Syntity
{
    /// <summary>What a peer may do in its space.</summary>
    public enum Role
    {
        Read = syn_role.SYN_ROLE_READ,
        Visit = syn_role.SYN_ROLE_VISIT,
        Write = syn_role.SYN_ROLE_WRITE,
        Admin = syn_role.SYN_ROLE_ADMIN,
    }
}
