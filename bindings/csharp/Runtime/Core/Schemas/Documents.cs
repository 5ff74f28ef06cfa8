using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A native list of schema documents, for the length of one call.</summary>
    internal sealed class Documents : IDisposable
    {
        public Documents(IEnumerable<Schema> schemas)
        {
            _ = schemas ?? throw new ArgumentNullException(nameof(schemas));
            SyntityException.Check(Native.syn_documents_create(out IntPtr documents), "read the schemas");
            Pointer = documents;
            try
            {
                foreach (Schema schema in schemas)
                {
                    (schema ?? throw new ArgumentException("A schema is null.", nameof(schemas))).AddTo(documents);
                }
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public IntPtr Pointer { get; }

        public void Dispose() => Native.syn_documents_destroy(Pointer);
    }
}
