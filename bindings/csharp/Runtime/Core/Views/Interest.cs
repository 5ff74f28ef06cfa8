using System;
using System.Collections.Generic;
using System.Numerics;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Which entities of a space a world wants. Its terms add up, and one with no term wants none.</summary>
    /// <remarks>
    /// Each method adds a term and returns this interest. A world takes a copy, and reports a bad term then.
    /// What a term names need not exist yet.
    /// </remarks>
    public sealed class Interest
    {
        private readonly List<Func<IntPtr, Status>> _terms = new List<Func<IntPtr, Status>>();

        /// <summary>Wants an entity, and its descendants down to <paramref name="depth"/>: 0 for none, or null for all.</summary>
        public Interest Subtree(EntityRef root, int? depth = null)
        {
            uint levels = Depth(depth);
            return With(interest => Native.syn_interest_add_subtree(interest, root.ToString(), levels));
        }

        /// <summary>Like <see cref="Subtree"/>, for every entity that has no parent.</summary>
        public Interest Roots(int? depth = null)
        {
            uint levels = Depth(depth);
            return With(interest => Native.syn_interest_add_roots(interest, levels));
        }

        /// <summary>Wants the entities that have a component of a type.</summary>
        public Interest OfType(TypeRef type) => With(interest => Native.syn_interest_add_type(interest, type.ToString()));

        /// <summary>Wants an entity, and what is within <paramref name="radius"/> of it wherever it goes. It replaces an earlier Near.</summary>
        public Interest Near(EntityRef entity, float radius) =>
            With(interest => Native.syn_interest_set_near_entity(interest, entity.ToString(), radius));

        /// <summary>Wants what is within <paramref name="radius"/> of a global position. It replaces an earlier Near.</summary>
        public Interest Near(Vector3 position, float radius) =>
            With(interest => Native.syn_interest_set_near_position(interest, position.X, position.Y, position.Z, radius));

        internal Status Send(Call call, out ulong ticket)
        {
            SyntityException.Check(Native.syn_interest_create(out IntPtr interest), "make an interest");
            try
            {
                _terms.ForEach(add => SyntityException.Check(add(interest), "make an interest"));
                return Native.syn_world_set_interest(call.World, interest, out ticket);
            }
            finally
            {
                Native.syn_interest_destroy(interest);
            }
        }

        private static uint Depth(int? depth) => depth is int given ? World.Count(given, nameof(depth)) : Native.SYN_ANY_DEPTH;

        private Interest With(Func<IntPtr, Status> term)
        {
            _terms.Add(term);
            return this;
        }
    }
}
