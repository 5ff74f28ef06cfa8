using System;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    public readonly partial struct Entity
    {
        /// <summary>Copies the assets that the subtree refers to, so that <see cref="MoveTo"/> may take it to another space.</summary>
        public void CopyAssetsTo(World destination, JobOptions? options = null)
        {
            using Job job = StartCopyingAssets(destination, options);
            job.Wait();
            job.ReportMissingAssets();
        }

        /// <inheritdoc cref="CopyAssetsTo"/>
        public async Task CopyAssetsToAsync(World destination, JobOptions? options = null, CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartCopyingAssets(destination, options);
            await job.WaitAsync(cancellationToken);
            job.ReportMissingAssets();
        }

        private Job StartCopyingAssets(World destination, JobOptions? options)
        {
            using var both = new CallPair(World.Gate, (destination ?? throw new ArgumentNullException(nameof(destination))).Gate);
            Status status = Native.syn_job_copy_assets(both.Source.World, Handle, both.Destination.World, Job.NativeOptions(options), out IntPtr job);
            SyntityException.Check(status, "start the transfer");
            return new Job(job, options, null, (Action)World.StayConnected + destination.StayConnected);
        }
    }
}
