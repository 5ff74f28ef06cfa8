using Syntity.Interop;

namespace Syntity
{
    /// <summary>What a job is doing.</summary>
    public enum JobStep
    {
        /// <summary>It joins the space, which it may do several times.</summary>
        Loading = syn_job_step.SYN_JOB_LOADING,

        /// <summary>It reads the scene, a piece at a time.</summary>
        Applying = syn_job_step.SYN_JOB_APPLYING,

        /// <summary>Lasts until the server has saved the import.</summary>
        Sending = syn_job_step.SYN_JOB_SENDING,

        /// <summary>An export writes its scene.</summary>
        Writing = syn_job_step.SYN_JOB_WRITING,

        /// <summary>It reads an asset to find its URI.</summary>
        Hashing = syn_job_step.SYN_JOB_HASHING,

        /// <summary>It sends assets.</summary>
        Uploading = syn_job_step.SYN_JOB_UPLOADING,

        /// <summary>It downloads assets.</summary>
        Fetching = syn_job_step.SYN_JOB_FETCHING,
    }

    /// <summary>How far a job is.</summary>
    public sealed class JobProgress
    {
        private readonly Job _job;
        private readonly syn_job_progress _progress;

        internal JobProgress(Job job, syn_job_progress progress)
        {
            _job = job;
            _progress = progress;
        }

        public JobStep Step => _progress.step;

        public ConnectionState State => _progress.state;

        /// <summary>Also true in the dry run that comes before an import makes a space.</summary>
        public bool IsDryRun => _progress.is_dry_run;

        /// <summary>How many of <see cref="TotalBytes"/> have been hashed, sent or fetched.</summary>
        public long SentBytes => (long)_progress.sent_bytes;

        /// <summary>Of what is being sent, roughly. It is 0 while that is unknown.</summary>
        public long TotalBytes => (long)_progress.total_bytes;

        /// <summary>How much of the step is done, from 0 to 1.</summary>
        public double Fraction => _progress.fraction;

        /// <summary>Renews the job's token.</summary>
        public void SetToken(string token) => _job.SetToken(token);
    }
}
