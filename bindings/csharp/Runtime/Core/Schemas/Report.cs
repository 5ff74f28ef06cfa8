using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A native report, for the length of one call.</summary>
    internal readonly ref struct Report
    {
        private Report(IntPtr pointer) => Pointer = pointer;

        public IntPtr Pointer { get; }

        public static Report Create()
        {
            SyntityException.Check(Native.syn_report_create(out IntPtr report), "make a report");
            return new Report(report);
        }

        public Diagnostic[] Diagnostics()
        {
            var diagnostics = new Diagnostic[Native.syn_report_get_count(Pointer)];
            for (uint index = 0; index < diagnostics.Length; index++)
            {
                var found = new syn_diagnostic { size = Size.Of<syn_diagnostic>() };
                SyntityException.Check(Native.syn_report_get_diagnostic_at(Pointer, index, ref found), "read a report");
                diagnostics[index] = new Diagnostic(found);
            }

            return diagnostics;
        }

        public string Text()
        {
            SyntityException.Check(Native.syn_report_get_text(Pointer, out Slice text), "read a report");
            return text.Decode().TrimEnd('\n');
        }

        public void Dispose() => Native.syn_report_destroy(Pointer);
    }
}
