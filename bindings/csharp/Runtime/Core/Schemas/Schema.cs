using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Says where a schema document is. It is read when an <see cref="Engine"/> is made from it, or it is published.</summary>
    public sealed class Schema
    {
        private readonly string _name;
        private readonly Func<IntPtr, Status> _addTo;

        private Schema(string name, Func<IntPtr, Status> addTo)
        {
            _name = name;
            _addTo = addTo;
        }

        /// <summary>A JSON file, in UTF-8 or UTF-16.</summary>
        public static Schema FromFile(string path) => new Schema(
            path ?? throw new ArgumentNullException(nameof(path)),
            documents => Native.syn_documents_add_file(documents, path));

        /// <summary>JSON text. <paramref name="name"/> stands for it in diagnostics.</summary>
        public static Schema FromJson(string json, string name = "schema")
        {
            using var text = new Utf8Text(json, nameof(json));
            return FromBytes(text.Slice.Bytes, name);
        }

        /// <summary>A copy of JSON in UTF-8 or UTF-16. <paramref name="name"/> stands for it in diagnostics.</summary>
        public static Schema FromBytes(ReadOnlySpan<byte> bytes, string name = "schema")
        {
            byte[] copy = bytes.ToArray();
            return new Schema(
                name ?? throw new ArgumentNullException(nameof(name)),
                documents => Native.syn_documents_add(documents, name, copy));
        }

        /// <summary>
        /// The document at an http(s) URL, or a server's own schemas from its ws(s) address. Making
        /// the engine blocks for the download.
        /// </summary>
        /// <param name="url">Where it is.</param>
        /// <param name="options">Gives the token and the roots to trust.</param>
        /// <param name="timeout">30 seconds unless given.</param>
        public static Schema FromUrl(string url, ConnectOptions? options = null, TimeSpan? timeout = null)
        {
            uint milliseconds = Timeouts.Milliseconds(timeout);
            return new Schema(url ?? throw new ArgumentNullException(nameof(url)), documents =>
            {
                using var lent = new ConnectOptions.Lent(options);
                return Native.syn_documents_add_url(documents, url, lent.Options, milliseconds);
            });
        }

        public override string ToString() => _name;

        internal void AddTo(IntPtr documents) => SyntityException.Check(_addTo(documents), $"add the schema {_name}");
    }
}
