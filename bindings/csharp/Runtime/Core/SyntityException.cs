using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>The library or the server refused something. A refused call has changed nothing.</summary>
    public class SyntityException : Exception
    {
        internal SyntityException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of fault, for an exception filter.</summary>
        public Status Status { get; }

        internal static SyntityException For(Status status, string message) =>
            status is Status.Type or Status.Range or Status.Option or Status.Value
                ? new ValidationException(status, message)
                : new SyntityException(status, message);

        /// <summary>Checks a call that has neither a world nor a report to leave its message in.</summary>
        internal static void Check(Status status, string attempt)
        {
            if (status < Status.Ok)
            {
                Native.syn_status_name(status, out Slice name);
                throw For(status, $"could not {attempt}: {name.Decode()}");
            }
        }

        internal static SyntityException DefaultHandle(string kind) =>
            new SyntityException(Status.Handle, $"this {kind} is a default value, and belongs to no world");
    }

    /// <summary>A value has the wrong type, or breaks a rule of its property.</summary>
    public sealed class ValidationException : SyntityException
    {
        internal ValidationException(Status status, string message) : base(status, message)
        {
        }
    }

    /// <summary>Schema documents are invalid, so no engine was made, or nothing was published.</summary>
    public sealed class SchemaException : SyntityException
    {
        internal SchemaException(Status status, string message, IReadOnlyList<Diagnostic> diagnostics)
            : base(status, message) => Diagnostics = diagnostics;

        /// <summary>Every error and warning. The message has them too, a line each.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }
}
