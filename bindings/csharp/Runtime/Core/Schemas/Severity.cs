using Syntity.Interop;

namespace Syntity
{
    /// <summary>How grave a <see cref="Diagnostic"/> is.</summary>
    public enum Severity
    {
        Warning = syn_severity.SYN_SEVERITY_WARNING,
        Error = syn_severity.SYN_SEVERITY_ERROR,
    }
}
