using System;
using System.IO;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    public sealed partial class Engine
    {
        /// <summary>
        /// Gives all that the server stores of a space, as a scene. What this engine has no schema for is kept
        /// by typeId and key. It throws with <see cref="Status.NotFound"/> if there is no such space.
        /// </summary>
        public string ExportSpace(string url, JobOptions? options = null, ConnectOptions? connectOptions = null)
        {
            using Job job = StartExport(url, options, connectOptions);
            job.Wait();
            using var scene = new MemoryStream();
            job.WriteScene(scene);
            return TextOf(scene);
        }

        /// <inheritdoc cref="ExportSpace"/>
        public async Task<string> ExportSpaceAsync(
            string url, JobOptions? options = null, ConnectOptions? connectOptions = null, CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartExport(url, options, connectOptions);
            await job.WaitAsync(cancellationToken);
            using var scene = new MemoryStream();
            await job.WriteSceneAsync(scene, cancellationToken);
            return TextOf(scene);
        }

        /// <summary>Like <see cref="ExportSpace"/>, but writes the scene to a stream in pieces, as UTF-8.</summary>
        public void ExportSpaceTo(string url, Stream destination, JobOptions? options = null, ConnectOptions? connectOptions = null)
        {
            RequireWritable(destination);
            using Job job = StartExport(url, options, connectOptions);
            job.Wait();
            job.WriteScene(destination);
        }

        /// <inheritdoc cref="ExportSpaceTo"/>
        public async Task ExportSpaceToAsync(
            string url, Stream destination, JobOptions? options = null, ConnectOptions? connectOptions = null,
            CancellationToken cancellationToken = default)
        {
            RequireWritable(destination);
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartExport(url, options, connectOptions);
            await job.WaitAsync(cancellationToken);
            await job.WriteSceneAsync(destination, cancellationToken);
        }

        /// <summary>
        /// Loads the persistent entities of a scene into a space, all or none. It makes a space that is new,
        /// unless <see cref="ConnectOptions.MustExist"/> is set. This engine says which types do not replicate.
        /// </summary>
        public ImportSummary ImportSpace(string url, string scene, ImportOptions? options = null, ConnectOptions? connectOptions = null)
        {
            using Job job = StartImport(url, scene, options, connectOptions);
            job.Wait();
            return job.ReadSummary();
        }

        /// <inheritdoc cref="ImportSpace"/>
        /// <remarks>An import that is cancelled while it is being sent may still be saved, though never in part.</remarks>
        public async Task<ImportSummary> ImportSpaceAsync(
            string url, string scene, ImportOptions? options = null, ConnectOptions? connectOptions = null,
            CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartImport(url, scene, options, connectOptions);
            await job.WaitAsync(cancellationToken);
            return job.ReadSummary();
        }

        /// <summary>Like <see cref="ImportSpace"/>, but reads the rest of a stream in pieces. The stream must be able to seek.</summary>
        public ImportSummary ImportSpaceFrom(string url, Stream scene, ImportOptions? options = null, ConnectOptions? connectOptions = null)
        {
            using Job job = StartStreamedImport(url, scene, options, connectOptions);
            job.Wait();
            return job.ReadSummary();
        }

        /// <inheritdoc cref="ImportSpaceFrom"/>
        public async Task<ImportSummary> ImportSpaceFromAsync(
            string url, Stream scene, ImportOptions? options = null, ConnectOptions? connectOptions = null,
            CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartStreamedImport(url, scene, options, connectOptions);
            await job.WaitAsync(cancellationToken);
            return job.ReadSummary();
        }

        /// <summary>
        /// Makes the space at <paramref name="toUrl"/> exactly the one at <paramref name="fromUrl"/>, with its assets, which takes
        /// the admin role. The two may be on different servers.
        /// </summary>
        public ImportSummary CopySpace(string fromUrl, string toUrl, CopyOptions? options = null, ConnectOptions? connectOptions = null)
        {
            using Job job = StartCopy(fromUrl, toUrl, options, connectOptions);
            job.Wait();
            return job.ReadSummary();
        }

        /// <inheritdoc cref="CopySpace"/>
        public async Task<ImportSummary> CopySpaceAsync(
            string fromUrl, string toUrl, CopyOptions? options = null, ConnectOptions? connectOptions = null,
            CancellationToken cancellationToken = default)
        {
            cancellationToken.ThrowIfCancellationRequested();
            using Job job = StartCopy(fromUrl, toUrl, options, connectOptions);
            await job.WaitAsync(cancellationToken);
            return job.ReadSummary();
        }

        private static string TextOf(MemoryStream scene) => Encoding.UTF8.GetString(scene.GetBuffer(), 0, (int)scene.Length);

        private static void RequireWritable(Stream destination)
        {
            if (!(destination ?? throw new ArgumentNullException(nameof(destination))).CanWrite)
            {
                throw new ArgumentException("The stream cannot be written.", nameof(destination));
            }
        }

        private Job StartExport(string url, JobOptions? options, ConnectOptions? connectOptions)
        {
            using var lent = new ConnectOptions.Lent(connectOptions);
            using var version = new Utf8Text((options as ExportOptions)?.Version?.Text ?? "", nameof(ExportOptions.Version));
            syn_job_options native = Job.NativeOptions(options);
            native.version = version.Slice;
            lock (_lock)
            {
                Status status = Native.syn_job_export(Pointer, url, lent.Options, native, out IntPtr job);
                SyntityException.Check(status, "start the export");
                return new Job(job, options);
            }
        }

        private Job StartCopy(string fromUrl, string toUrl, CopyOptions? options, ConnectOptions? connectOptions)
        {
            using var from = new ConnectOptions.Lent(connectOptions);
            using var to = new ConnectOptions.Lent(options?.Destination ?? connectOptions);
            lock (_lock)
            {
                Status status = Native.syn_job_copy(Pointer, fromUrl, from.Options, toUrl, to.Options, Job.NativeOptions(options), out IntPtr job);
                SyntityException.Check(status, "start the copy");
                return new Job(job, options);
            }
        }

        private Job StartStreamedImport(string url, Stream scene, ImportOptions? options, ConnectOptions? connectOptions)
        {
            ulong size = Job.SizeOf(scene, nameof(scene));
            using var lent = new ConnectOptions.Lent(connectOptions);
            lock (_lock)
            {
                Status status = Native.syn_job_import_stream(Pointer, url, lent.Options, Job.NativeOptions(options), size, out IntPtr job);
                SyntityException.Check(status, "start the import");
                return new Job(job, options, scene);
            }
        }

        private Job StartImport(string url, string scene, ImportOptions? options, ConnectOptions? connectOptions)
        {
            using var lent = new ConnectOptions.Lent(connectOptions);
            using var text = new Utf8Text(scene, nameof(scene));
            lock (_lock)
            {
                Status status = Native.syn_job_import(Pointer, url, lent.Options, Job.NativeOptions(options), text.Slice.Bytes, out IntPtr job);
                SyntityException.Check(status, "start the import");
                return new Job(job, options);
            }
        }
    }
}
