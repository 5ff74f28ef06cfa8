using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Text files, read by the rule that schemas and scenes are read with.</summary>
    public static class TextFile
    {
        /// <summary>
        /// The text of a file, such as a script or a token: UTF-16 if a byte order mark says so, and
        /// otherwise UTF-8. The mark is dropped.
        /// </summary>
        /// <param name="bytes">The file's contents.</param>
        /// <param name="name">What to call the file in an error.</param>
        /// <exception cref="ValidationException">The bytes are not such text.</exception>
        public static string Decode(ReadOnlySpan<byte> bytes, string name = "")
        {
            using Report report = Report.Create();
            Status status = Native.syn_text_decode(report.Pointer, name, bytes, out Slice text);
            return status == Status.Ok ? text.Decode() : throw SyntityException.For(status, report.Text());
        }
    }
}
