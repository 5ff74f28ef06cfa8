using System;
using System.Globalization;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Names a property. Where one is wanted, pass a name or a key.</summary>
    /// <remarks>A key is the fastest. A name also reaches a property through an interface.</remarks>
    public readonly struct PropertyRef
    {
        private PropertyRef(string? name, int key)
        {
            Name = name;
            Key = key;
        }

        /// <summary>Null when <see cref="Key"/> names the property.</summary>
        internal string? Name { get; }

        internal int Key { get; }

        public static implicit operator PropertyRef(string name) =>
            new PropertyRef(name ?? throw new ArgumentNullException(nameof(name)), 0);

        public static implicit operator PropertyRef(int key) => new PropertyRef(null, key);

        public override string ToString() => Name ?? Key.ToString(CultureInfo.InvariantCulture);

        internal uint Resolve(Call call, ulong component)
        {
            uint key = (uint)Key;
            if (Name != null)
            {
                call.Check(Native.syn_find_property(call.World, component, Name, out key));
            }

            return key;
        }
    }
}
