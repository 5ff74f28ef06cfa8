using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A copy of a native engine's reflection, which needs no lock and cannot outlive its memory.</summary>
    internal sealed class TypeTable
    {
        private readonly Dictionary<ulong, ComponentType> _byId = new Dictionary<ulong, ComponentType>();

        /// <param name="engine">What to read.</param>
        /// <param name="before">Gives the objects for the types that have not changed.</param>
        public TypeTable(IntPtr engine, TypeTable? before = null)
        {
            // Interfaces are listed last and implement nothing, so each is read before its implementers.
            var all = new ComponentType[Native.syn_engine_get_type_count(engine)];
            for (int index = all.Length - 1; index >= 0; index--)
            {
                SyntityException.Check(Native.syn_engine_get_type_at(engine, (uint)index, out ulong id), "list the types");
                var type = new ComponentType(engine, id, _byId);
                _byId[id] = all[index] = before?.Find(id) is ComponentType old && old.SaysTheSameAs(type) ? old : type;
            }

            Types = Array.FindAll(all, type => !type.IsInterface);
            Interfaces = Array.FindAll(all, type => type.IsInterface);
        }

        public IReadOnlyList<ComponentType> Types { get; }

        public IReadOnlyList<ComponentType> Interfaces { get; }

        public delegate Status TextAt(uint index, out Slice text);

        public static string[] ReadTexts(TextAt textAt)
        {
            var texts = new List<string>();
            while (textAt((uint)texts.Count, out Slice text) == Status.Ok)
            {
                texts.Add(text.Decode());
            }

            return texts.ToArray();
        }

        /// <summary>Those of a property, or for <c>SYN_ANY_KEY</c> of the type.</summary>
        public static string[] ReadFormerNames(IntPtr engine, ulong typeId, uint key) =>
            ReadTexts((uint index, out Slice name) => Native.syn_engine_get_former_name_at(engine, typeId, key, index, out name));

        public static bool AreAlike<T>(IReadOnlyList<T> left, IReadOnlyList<T> right, Func<T, T, bool> isAlike)
        {
            bool alike = left.Count == right.Count;
            for (int index = 0; alike && index < left.Count; index++)
            {
                alike = isAlike(left[index], right[index]);
            }

            return alike;
        }

        public ComponentType? Find(ulong typeId) => _byId.TryGetValue(typeId, out ComponentType? found) ? found : null;
    }
}
