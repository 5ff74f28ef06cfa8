using System.Collections;
using System.Collections.Generic;

namespace Syntity
{
    /// <summary>Lets <c>foreach</c> walk a list without allocating.</summary>
    public struct ListEnumerator<TList, TItem> : IEnumerator<TItem> where TList : IReadOnlyList<TItem>
    {
        private readonly TList _list;
        private int _index;

        internal ListEnumerator(TList list)
        {
            _list = list;
            _index = -1;
        }

        public readonly TItem Current => _list[_index];

        readonly object? IEnumerator.Current => Current;

        public bool MoveNext() => ++_index < _list.Count;

        public void Reset() => _index = -1;

        public readonly void Dispose()
        {
        }
    }
}
