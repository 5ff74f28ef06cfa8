using System;
using System.Runtime.InteropServices;

namespace Syntity.Interop
{
    /// <summary>A string as UTF-8, outside the managed heap, until it is disposed.</summary>
    internal readonly unsafe ref struct Utf8Text
    {
        public const int StackBytes = 192;

        private const int MostBytesPerChar = 3;

        private readonly IntPtr _allocation;

        /// <param name="text">What to encode.</param>
        /// <param name="parameter">What to call it if it is null.</param>
        /// <param name="stack">Stack memory, which is used if it is large enough.</param>
        public Utf8Text(string text, string parameter, Span<byte> stack = default)
        {
            long capacity = (long)(text ?? throw new ArgumentNullException(parameter)).Length * MostBytesPerChar;
            _allocation = capacity > stack.Length ? Marshal.AllocHGlobal(new IntPtr(capacity)) : IntPtr.Zero;
            fixed (byte* onStack = stack)
            {
                byte* start = _allocation == IntPtr.Zero ? onStack : (byte*)_allocation;
                Slice = new Slice(start, (uint)(Encode(text, start) - start));
            }
        }

        public Slice Slice { get; }

        /// <summary>Memory for the caller to free with <see cref="Marshal.FreeHGlobal"/>, in place of <see cref="Dispose"/>, or zero.</summary>
        public IntPtr Allocation => _allocation;

        public void Dispose()
        {
            if (_allocation != IntPtr.Zero)
            {
                Marshal.FreeHGlobal(_allocation);
            }
        }

        // Encoding.UTF8 would quietly replace a lone surrogate. Here it is encoded like any other
        // code point, which is invalid UTF-8, so that the library refuses it and says why.
        private static byte* Encode(string text, byte* next)
        {
            for (int index = 0; index < text.Length; index++)
            {
                int code = text[index];
                if (code < 0x80)
                {
                    *next++ = (byte)code;
                    continue;
                }

                if (char.IsSurrogatePair(text, index))
                {
                    code = char.ConvertToUtf32(text[index], text[++index]);
                }

                int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
                *next++ = (byte)((0xFF80 >> trailing) | (code >> (6 * trailing)));
                while (trailing-- > 0)
                {
                    *next++ = (byte)(0x80 | ((code >> (6 * trailing)) & 0x3F));
                }
            }

            return next;
        }
    }
}
