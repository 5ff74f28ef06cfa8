using Syntity.Interop;

namespace Syntity
{
    /// <summary>What a peer may or may not do with an entity.</summary>
    public enum Deed
    {
        /// <summary>Read the components of one type, whether or not it has any.</summary>
        Read = syn_deed.SYN_DEED_READ,

        /// <summary>Add, change or remove the components of one type.</summary>
        Write = syn_deed.SYN_DEED_WRITE,

        /// <summary>Change its name.</summary>
        Rename = syn_deed.SYN_DEED_RENAME,

        /// <summary>Give it another parent that has the same owner and rules.</summary>
        Move = syn_deed.SYN_DEED_MOVE,

        /// <summary>Destroy it with its descendants.</summary>
        Destroy = syn_deed.SYN_DEED_DESTROY,

        /// <summary>Make an entity just below it.</summary>
        AddChild = syn_deed.SYN_DEED_ADD_CHILD,
    }
}
