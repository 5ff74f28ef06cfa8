using System;
using System.Collections;
using System.Collections.Generic;

namespace Syntity
{
    /// <summary>Entities of one world, which <c>foreach</c> walks without allocating.</summary>
    public readonly struct EntityList : IReadOnlyList<Entity>
    {
        private readonly World? _world;
        private readonly Memory<ulong> _handles;

        internal EntityList(World world, Memory<ulong> handles)
        {
            _world = world;
            _handles = handles;
        }

        public int Count => _handles.Length;

        private World World => _world ?? throw SyntityException.DefaultHandle("list of entities");

        public Entity this[int index] => new Entity(World, _handles.Span[index]);

        public ListEnumerator<EntityList, Entity> GetEnumerator() => new ListEnumerator<EntityList, Entity>(this);

        IEnumerator<Entity> IEnumerable<Entity>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
