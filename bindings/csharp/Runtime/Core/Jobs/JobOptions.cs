using System;

namespace Syntity
{
    /// <summary>Settings that an export and an import share.</summary>
    public class JobOptions
    {
        /// <summary>For how long to wait for each answer of the server: two minutes unless given.</summary>
        public TimeSpan? Timeout { get; set; }

        /// <summary>Called at each step, and several times a second. What it throws ends the job.</summary>
        public Action<JobProgress>? OnProgress { get; set; }
    }

    /// <summary>Settings for exporting a space.</summary>
    public sealed class ExportOptions : JobOptions
    {
        /// <summary>Leave out what this user may not read. Without it, an export of a space with read rules takes an admin.</summary>
        public bool Visible { get; set; }
    }

    /// <summary>Settings for importing a scene into a space.</summary>
    public sealed class ImportOptions : JobOptions
    {
        /// <summary>Make the space exactly the scene, which takes the admin role.</summary>
        public bool Replace { get; set; }

        /// <summary>Have the server judge the import and undo it.</summary>
        public bool DryRun { get; set; }
    }
}
