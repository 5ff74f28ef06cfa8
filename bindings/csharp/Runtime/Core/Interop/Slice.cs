using System;
using System.Text;

namespace Syntity.Interop
{
    /// <summary>Borrowed memory and its number of items, laid out as <c>syn_text</c>.</summary>
    internal readonly unsafe struct Slice
    {
        private readonly void* _data;
        private readonly uint _count;

        public Slice(void* data, uint count)
        {
            _data = data;
            _count = count;
        }

        public ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(_data, checked((int)_count));

        /// <summary>Copies the memory as UTF-8 text. Empty text allocates nothing.</summary>
        public string Decode() => _count == 0 ? "" : Encoding.UTF8.GetString(Bytes);
    }
}
