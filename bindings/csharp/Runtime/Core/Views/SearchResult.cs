using Syntity.Interop;

namespace Syntity
{
    /// <summary>An entity of the space, which the world may not hold. Put its id in an <see cref="Interest"/> to get it.</summary>
    public sealed class SearchResult
    {
        internal SearchResult(syn_search_result found)
        {
            Id = found.id;
            Name = found.name.Decode();
            ParentId = found.parent_id == default ? (EntityUid?)null : found.parent_id;
            ChildCount = (int)found.child_count;
        }

        public EntityUid Id { get; }

        public string Name { get; }

        /// <summary>Null for a root.</summary>
        public EntityUid? ParentId { get; }

        /// <summary>How many children it has in the space.</summary>
        public int ChildCount { get; }

        public override string ToString() => $"\"{Name}\" {Id}";
    }
}
