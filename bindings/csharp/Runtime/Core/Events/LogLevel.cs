using Syntity.Interop;

namespace Syntity
{
    /// <summary>How much a line of the log matters.</summary>
    public enum LogLevel
    {
        /// <summary>Includes the message of each call that throws.</summary>
        Debug = syn_log_level.SYN_LOG_DEBUG,

        /// <summary>What scripts print.</summary>
        Info = syn_log_level.SYN_LOG_INFO,

        /// <summary>Something is amiss, and nothing is lost.</summary>
        Warning = syn_log_level.SYN_LOG_WARNING,

        /// <summary>Script errors, the server's refusals and other faults that no call could throw.</summary>
        Error = syn_log_level.SYN_LOG_ERROR,

        /// <summary>Above every line.</summary>
        Off = syn_log_level.SYN_LOG_OFF,
    }
}
