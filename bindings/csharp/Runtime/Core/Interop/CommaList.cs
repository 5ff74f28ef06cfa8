using System;
using System.Collections.Generic;

namespace Syntity.Interop
{
    internal static class CommaList
    {
        /// <summary>Gives the library's form of a list, in which a comma or an empty item would change their number.</summary>
        public static string Join(IReadOnlyList<string>? items, string rule, string parameter)
        {
            items ??= Array.Empty<string>();
            foreach (string item in items)
            {
                if (string.IsNullOrEmpty(item) || item.IndexOf(',') >= 0)
                {
                    throw new ArgumentException($"Each {rule} with no comma, not \"{item}\".", parameter);
                }
            }

            return string.Join(",", items);
        }
    }
}
