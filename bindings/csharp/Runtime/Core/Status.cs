using Syntity.Interop;

namespace Syntity
{
    /// <summary>The result of a call to the library. Errors are negative.</summary>
    public enum Status
    {
        /// <summary>It worked.</summary>
        Ok = syn_status.SYN_OK,

        /// <summary>An iteration has no more items.</summary>
        Done = syn_status.SYN_DONE,

        /// <summary>The server has not answered yet.</summary>
        Pending = syn_status.SYN_PENDING,

        /// <summary>A parameter is outside its contract.</summary>
        Argument = syn_status.SYN_ERR_ARGUMENT,

        /// <summary>An allocation failed.</summary>
        Memory = syn_status.SYN_ERR_MEMORY,

        /// <summary>The entity, component or system is gone, or is another world's.</summary>
        Handle = syn_status.SYN_ERR_HANDLE,

        /// <summary>No such type, property, stage, peer or target.</summary>
        NotFound = syn_status.SYN_ERR_NOT_FOUND,

        /// <summary>The value is not of the property's type.</summary>
        Type = syn_status.SYN_ERR_TYPE,

        /// <summary>The value is outside the property's range.</summary>
        Range = syn_status.SYN_ERR_RANGE,

        /// <summary>The value is none of the property's options.</summary>
        Option = syn_status.SYN_ERR_OPTION,

        /// <summary>NaN, infinity, a lone surrogate, NUL, or too many bytes.</summary>
        Value = syn_status.SYN_ERR_VALUE,

        /// <summary>A schema document is invalid.</summary>
        Schema = syn_status.SYN_ERR_SCHEMA,

        /// <summary>A scene is invalid.</summary>
        Scene = syn_status.SYN_ERR_SCENE,

        /// <summary>A stated limit would be passed.</summary>
        Limit = syn_status.SYN_ERR_LIMIT,

        /// <summary>The call is not allowed at this moment.</summary>
        State = syn_status.SYN_ERR_STATE,

        /// <summary>A cycle, or a shared entity under a local one.</summary>
        Hierarchy = syn_status.SYN_ERR_HIERARCHY,

        /// <summary>The running system or script may not write this.</summary>
        Access = syn_status.SYN_ERR_ACCESS,

        /// <summary>Another peer holds it, or this peer's epoch has ended.</summary>
        Authority = syn_status.SYN_ERR_AUTHORITY,

        /// <summary>The token or the role does not allow it.</summary>
        Permission = syn_status.SYN_ERR_PERMISSION,

        /// <summary>The engine and the space disagree about a type.</summary>
        Conflict = syn_status.SYN_ERR_CONFLICT,

        /// <summary>The server cannot be reached, or the connection ended.</summary>
        Network = syn_status.SYN_ERR_NETWORK,

        /// <summary>The wait ended first. The work itself goes on.</summary>
        Timeout = syn_status.SYN_ERR_TIMEOUT,

        /// <summary>Edits were sent, but the server has forgotten the session.</summary>
        OutcomeUnknown = syn_status.SYN_ERR_OUTCOME_UNKNOWN,

        /// <summary>The server could not read or save the space.</summary>
        Storage = syn_status.SYN_ERR_STORAGE,

        /// <summary>The other side sent something unreadable.</summary>
        Protocol = syn_status.SYN_ERR_PROTOCOL,

        /// <summary>A script threw, or passed a limit.</summary>
        Script = syn_status.SYN_ERR_SCRIPT,

        /// <summary>A system written in C failed for its own reasons.</summary>
        System = syn_status.SYN_ERR_SYSTEM,

        /// <summary>This build of the library leaves the feature out.</summary>
        Unsupported = syn_status.SYN_ERR_UNSUPPORTED,
    }
}
