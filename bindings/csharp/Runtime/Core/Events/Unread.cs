using System;
using System.Collections;
using System.Collections.Generic;

namespace Syntity
{
    /// <summary>
    /// Items that wait in a world. Enumerating takes them, those that arrive meanwhile too, and
    /// <c>foreach</c> allocates nothing.
    /// </summary>
    public struct Unread<T> : IEnumerable<T>, IEnumerator<T> where T : struct
    {
        private readonly World? _world;
        private readonly Taker _take;
        private T _current;

        internal Unread(World world, Taker take)
        {
            _world = world;
            _take = take;
            _current = default;
        }

        internal delegate bool Taker(World world, out T item);

        public readonly T Current => _current;

        readonly object IEnumerator.Current => _current;

        public bool MoveNext() => _world != null && _take(_world, out _current);

        public readonly Unread<T> GetEnumerator() => this;

        readonly IEnumerator<T> IEnumerable<T>.GetEnumerator() => this;

        readonly IEnumerator IEnumerable.GetEnumerator() => this;

        readonly void IEnumerator.Reset() => throw new NotSupportedException("What was read is gone.");

        public readonly void Dispose()
        {
        }
    }
}
