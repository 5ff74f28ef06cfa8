using Syntity.Interop;

namespace Syntity
{
    /// <summary>How many entities an import touched, or a dry run found that it would.</summary>
    public readonly struct ImportSummary
    {
        private readonly syn_import_summary _summary;

        internal ImportSummary(syn_import_summary summary) => _summary = summary;

        public int Created => (int)_summary.created;

        public int Changed => (int)_summary.changed;

        public int Destroyed => (int)_summary.destroyed;

        public int Unchanged => (int)_summary.unchanged;

        /// <summary>The session and local entities, which were left out.</summary>
        public int Skipped => (int)_summary.skipped;

        /// <summary>The components of types that do not replicate, which were left out.</summary>
        public int SkippedComponents => (int)_summary.skipped_components;

        /// <summary>Whether there was no such space before.</summary>
        public bool IsNewSpace => _summary.is_new_space;

        public override string ToString() => $"{Created} created, {Changed} changed, {Destroyed} destroyed, {Unchanged} unchanged";
    }
}
