using System.Collections.Generic;
using System.Collections.ObjectModel;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>The first results of a search or a listing.</summary>
    public sealed class SearchResults : ReadOnlyCollection<SearchResult>
    {
        internal SearchResults() : base(new List<SearchResult>())
        {
        }

        /// <summary>How many there were to find, whatever the limit.</summary>
        public int Total { get; private set; }

        internal void Read(Call call)
        {
            call.Check(Native.syn_world_get_search_total(call.World, out uint total));
            Total = (int)total;
            var found = new syn_search_result { size = Size.Of<syn_search_result>() };
            while (call.Check(Native.syn_world_get_search_result_at(call.World, (uint)Count, ref found)))
            {
                Items.Add(new SearchResult(found));
            }
        }
    }
}
