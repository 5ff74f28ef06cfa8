using Syntity.Interop;

namespace Syntity
{
    /// <summary>An error or a warning about a schema document.</summary>
    public sealed class Diagnostic
    {
        internal Diagnostic(syn_diagnostic found)
        {
            Severity = found.severity;
            File = found.file.Decode();
            Line = (int)found.line;
            Column = (int)found.column;
            Path = found.path.Decode();
            Message = found.message.Decode();
        }

        public Severity Severity { get; }

        /// <summary>The document's path, URL or given name.</summary>
        public string File { get; }

        /// <summary>From 1; 0 when the finding has no place.</summary>
        public int Line { get; }

        /// <summary>From 1, in code points.</summary>
        public int Column { get; }

        /// <summary>Such as <c>[0].properties[1].range</c>.</summary>
        public string Path { get; }

        /// <summary>What is wrong, and how to mend it.</summary>
        public string Message { get; }

        /// <summary>In the form that C# editors link to the file.</summary>
        public override string ToString() =>
            $"{File}({Line},{Column}): {(Severity == Severity.Error ? "error" : "warning")}: {Message}";
    }
}
