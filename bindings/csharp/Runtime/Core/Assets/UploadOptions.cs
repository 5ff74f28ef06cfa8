using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Settings for uploading an asset.</summary>
    public sealed class UploadOptions : JobOptions
    {
        /// <summary>Such as <c>image/png</c>. It is <c>application/octet-stream</c> unless given.</summary>
        public string? MediaType { get; set; }

        /// <summary>The URIs of the assets that must live as long as this one.</summary>
        public IReadOnlyList<string>? Dependencies { get; set; }

        internal string JoinDependencies() => CommaList.Join(Dependencies, "dependency must be a URI", nameof(Dependencies));
    }
}
