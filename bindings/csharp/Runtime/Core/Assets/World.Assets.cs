using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    public sealed partial class World
    {
        private delegate Status JobStarter(IntPtr world, in syn_job_options options, out IntPtr job);

        /// <summary>Stores an asset in the space, and gives its URI. Nothing is sent if the space has it already.</summary>
        public string UploadAsset(byte[] bytes, UploadOptions? options = null) => UploadAssetFrom(Asset.StreamOf(bytes), options);

        /// <inheritdoc cref="UploadAsset"/>
        public Task<string> UploadAssetAsync(byte[] bytes, UploadOptions? options = null, CancellationToken cancellationToken = default) =>
            UploadAssetFromAsync(Asset.StreamOf(bytes), options, cancellationToken);

        /// <summary>Like <see cref="UploadAsset"/>, but reads the rest of a stream in pieces, twice. It must be able to seek.</summary>
        public string UploadAssetFrom(Stream source, UploadOptions? options = null)
        {
            using Job job = StartUpload(source, options);
            job.Wait();
            return job.ReadResult();
        }

        /// <inheritdoc cref="UploadAssetFrom"/>
        public async Task<string> UploadAssetFromAsync(Stream source, UploadOptions? options = null, CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartUpload(source, options);
            await job.WaitAsync(cancellationToken);
            return job.ReadResult();
        }

        /// <summary>Gives an asset's bytes, checked against its URI. It throws with <see cref="Status.NotFound"/> if the space lacks it.</summary>
        public byte[] FetchAsset(string uri, JobOptions? options = null)
        {
            using Job job = StartFetch(uri, options);
            job.Wait();
            return job.ReadBytes();
        }

        /// <inheritdoc cref="FetchAsset"/>
        public async Task<byte[]> FetchAssetAsync(string uri, JobOptions? options = null, CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartFetch(uri, options);
            await job.WaitAsync(cancellationToken);
            return job.ReadBytes();
        }

        /// <summary>Like <see cref="FetchAsset"/>, but streams it to a file, which is made or replaced only once the bytes are right.</summary>
        public void FetchAssetTo(string uri, string path, JobOptions? options = null)
        {
            using Job job = StartFetch(uri, path, options);
            job.Wait();
            job.ReadResult();
        }

        /// <inheritdoc cref="FetchAssetTo"/>
        public async Task FetchAssetToAsync(string uri, string path, JobOptions? options = null, CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartFetch(uri, path, options);
            await job.WaitAsync(cancellationToken);
            job.ReadResult();
        }

        /// <summary>Gives an http(s) URL of an asset, for a loader such as glTFast. It holds no token, and lasts a day.</summary>
        public string GetAssetUrl(string uri, JobOptions? options = null)
        {
            using Job job = StartSigning(uri, options);
            job.Wait();
            return job.ReadResult();
        }

        /// <inheritdoc cref="GetAssetUrl"/>
        public async Task<string> GetAssetUrlAsync(string uri, JobOptions? options = null, CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartSigning(uri, options);
            await job.WaitAsync(cancellationToken);
            return job.ReadResult();
        }

        /// <summary>Polls while a job lasts, unless the world is busy or gone.</summary>
        internal void StayConnected()
        {
            if (!IsDisposed && Gate.TryEnterAtOnce(out Call call))
            {
                using (call)
                {
                    if (CanPoll)
                    {
                        Poll();
                    }
                }
            }
        }

        private Job StartUpload(Stream source, UploadOptions? given)
        {
            ulong size = Job.SizeOf(source, nameof(source));
            string mediaType = given?.MediaType ?? "";
            string dependencies = given?.JoinDependencies() ?? "";
            return StartJob(given, source, (IntPtr world, in syn_job_options options, out IntPtr job) =>
                Native.syn_job_upload_asset_stream(world, mediaType, dependencies, options, size, out job));
        }

        private Job StartFetch(string uri, JobOptions? given) =>
            StartJob(given, null, (IntPtr world, in syn_job_options options, out IntPtr job) => Native.syn_job_fetch_asset(world, uri, options, out job));

        private Job StartFetch(string uri, string path, JobOptions? given) =>
            StartJob(given, null, (IntPtr world, in syn_job_options options, out IntPtr job) =>
                Native.syn_job_fetch_asset_file(world, uri, options, path, out job));

        private Job StartSigning(string uri, JobOptions? given) =>
            StartJob(given, null, (IntPtr world, in syn_job_options options, out IntPtr job) => Native.syn_job_asset_url(world, uri, options, out job));

        private Job StartJob(JobOptions? options, Stream? source, JobStarter start)
        {
            using Call call = Gate.Enter();
            SyntityException.Check(start(call.World, Job.NativeOptions(options), out IntPtr job), "start the transfer");
            return new Job(job, options, source, StayConnected);
        }
    }
}
