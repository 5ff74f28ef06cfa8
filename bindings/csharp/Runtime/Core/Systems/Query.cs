using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>
    /// Describes the entities that have a set of components, for <see cref="World.AddSystem"/> and
    /// <see cref="World.Query"/>. Each method adds a term and returns the query.
    /// </summary>
    /// <remarks>
    /// There is one row for each component of the first type that is not optional. The other types
    /// give the entity's first match.
    /// </remarks>
    public sealed class Query
    {
        private readonly List<(syn_term Kind, TypeRef Type, PropertyRef? Property)> _terms = new();
        private syn_query_order _order = syn_query_order.SYN_ORDER_STORAGE;

        /// <summary>The entity has this type or interface.</summary>
        public Query Read(TypeRef type) => Add(syn_term.SYN_TERM_READ, type);

        /// <inheritdoc cref="Read"/>
        public Query Read<T>() where T : struct, ITypedComponent<T> => Read(TypeRef.Of<T>());

        /// <summary>The entity has it, and the system may add, change and remove it.</summary>
        public Query Write(TypeRef type) => Add(syn_term.SYN_TERM_WRITE, type);

        /// <inheritdoc cref="Write"/>
        public Query Write<T>() where T : struct, ITypedComponent<T> => Write(TypeRef.Of<T>());

        /// <summary>The entity may lack it. Add <see cref="Write"/> to write or add it.</summary>
        public Query Optional(TypeRef type) => Add(syn_term.SYN_TERM_OPTIONAL, type);

        /// <inheritdoc cref="Optional"/>
        public Query Optional<T>() where T : struct, ITypedComponent<T> => Optional(TypeRef.Of<T>());

        /// <summary>The entity lacks it.</summary>
        public Query Without(TypeRef type) => Add(syn_term.SYN_TERM_WITHOUT, type);

        /// <inheritdoc cref="Without"/>
        public Query Without<T>() where T : struct, ITypedComponent<T> => Without(TypeRef.Of<T>());

        /// <summary>The component, or one property of it, has changed. Of several such terms, a row needs one.</summary>
        public Query Changed(TypeRef type, PropertyRef? property = null) => Add(syn_term.SYN_TERM_CHANGED, type, property);

        /// <inheritdoc cref="Changed"/>
        public Query Changed<T>(PropertyRef? property = null) where T : struct, ITypedComponent<T> =>
            Changed(TypeRef.Of<T>(), property);

        /// <summary>Orders the rows so that an entity comes before its descendants.</summary>
        public Query ParentsFirst()
        {
            _order = syn_query_order.SYN_ORDER_PARENTS_FIRST;
            return this;
        }

        /// <summary>Makes the native query, and gives the type of each of its fields.</summary>
        internal ulong Create(Call call, ulong system, string name, out Rows.Field[] fields)
        {
            call.Check(Native.syn_query_create(call.World, system, name, _order, out ulong query));
            try
            {
                fields = AddTerms(call, query);
                return query;
            }
            catch
            {
                Native.syn_query_destroy(call.World, query);
                throw;
            }
        }

        private Rows.Field[] AddTerms(Call call, ulong query)
        {
            var fields = new List<Rows.Field>();
            foreach ((syn_term kind, TypeRef type, PropertyRef? property) in _terms)
            {
                string name = property == null ? type.ToString() : $"{type}.{property}";
                call.Check(Native.syn_query_add_term(call.World, query, kind, name, out uint field));
                if (field == fields.Count)
                {
                    fields.Add(new Rows.Field(call, type));
                }
            }

            return fields.ToArray();
        }

        private Query Add(syn_term kind, TypeRef type, PropertyRef? property = null)
        {
            _terms.Add((kind, type, property));
            return this;
        }
    }
}
