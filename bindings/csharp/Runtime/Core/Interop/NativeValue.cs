using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Syntity.Interop
{
    /// <summary>A <c>syn_value</c> that the library gave.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 24)]
    internal readonly struct NativeValue
    {
        [FieldOffset(0)] private readonly PropertyType _type;
        [FieldOffset(8)] private readonly Flag _boolean;
        [FieldOffset(8)] private readonly long _integer;
        [FieldOffset(8)] private readonly Slice _text;
        [FieldOffset(8)] private readonly float _x;
        [FieldOffset(12)] private readonly float _y;
        [FieldOffset(16)] private readonly float _z;
        [FieldOffset(20)] private readonly float _w;

        public PropertyValue Copy() => _type switch
        {
            PropertyType.Bool => (bool)_boolean,
            PropertyType.Int => _integer,
            PropertyType.Float => _x,
            PropertyType.String => _text.Decode(),
            PropertyType.Vector2 => new Vector2(_x, _y),
            PropertyType.Vector3 => new Vector3(_x, _y, _z),
            PropertyType.Vector4 => new Vector4(_x, _y, _z, _w),
            PropertyType.Map => CopyMap(),
            _ => default(PropertyValue),
        };

        private Dictionary<string, string> CopyMap()
        {
            var entries = new Dictionary<string, string>();
            uint cursor = 0;
            while (Native.syn_map_next(this, ref cursor, out Slice key, out Slice text) == Status.Ok)
            {
                entries[key.Decode()] = text.Decode();
            }

            return entries;
        }
    }
}
