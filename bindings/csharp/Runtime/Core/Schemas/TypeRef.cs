using System;
using System.Globalization;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>
    /// Names a component type or an interface. Where one is wanted, pass a name, a namespaced id, a
    /// typeId or a <see cref="ComponentType"/>.
    /// </summary>
    public readonly struct TypeRef
    {
        private TypeRef(string? name, ulong id)
        {
            Name = name;
            Id = id;
        }

        /// <summary>Null when <see cref="Id"/> names the type.</summary>
        internal string? Name { get; }

        internal ulong Id { get; }

        public static implicit operator TypeRef(string name) =>
            new TypeRef(name ?? throw new ArgumentNullException(nameof(name)), 0);

        public static implicit operator TypeRef(ulong typeId) => new TypeRef(null, typeId);

        // An interface's number means nothing to another engine, but its name does.
        public static implicit operator TypeRef(ComponentType type) =>
            (type ?? throw new ArgumentNullException(nameof(type))).IsInterface
                ? new TypeRef(type.Name, 0)
                : new TypeRef(null, type.TypeId);

        /// <summary>The type that a typed wrapper stands for.</summary>
        public static TypeRef Of<T>() where T : struct, ITypedComponent<T> => default(T).Type;

        public override string ToString() => Name ?? Id.ToString(CultureInfo.InvariantCulture);

        internal ulong Resolve(Call call)
        {
            ulong id = Id;
            if (Name != null)
            {
                call.Check(Native.syn_world_find_type(call.World, Name, out id));
            }

            return id;
        }
    }
}
