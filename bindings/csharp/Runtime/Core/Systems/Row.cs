namespace Syntity
{
    /// <summary>One match of a query: an entity, and its component of each type that the query names.</summary>
    public readonly struct Row
    {
        private readonly Rows? _rows;

        internal Row(Rows rows, int index)
        {
            _rows = rows;
            Index = index;
        }

        /// <summary>The row's place in each column.</summary>
        public int Index { get; }

        public Entity Entity => Rows.EntityAt(Index);

        private Rows Rows => _rows ?? throw SyntityException.DefaultHandle("row");

        /// <summary>The component of a type or an interface. An absent optional one is the default value.</summary>
        public EntityComponent Get(TypeRef type) => Rows.ComponentAt(Index, type);

        /// <inheritdoc cref="Get"/>
        public T Get<T>() where T : struct, ITypedComponent<T> => default(T).Wrap(Get(TypeRef.Of<T>()));

        /// <summary>Gives the component of an optional type, if the row has one.</summary>
        public bool TryGet(TypeRef type, out EntityComponent component)
        {
            component = Get(type);
            return component != default;
        }

        /// <inheritdoc cref="TryGet"/>
        public bool TryGet<T>(out T component) where T : struct, ITypedComponent<T>
        {
            bool exists = TryGet(TypeRef.Of<T>(), out EntityComponent found);
            component = default(T).Wrap(found);
            return exists;
        }
    }
}
