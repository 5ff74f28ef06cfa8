using System;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Owns a native job for the length of one call, and runs it by blocking or as a task.</summary>
    internal sealed class Job : IDisposable
    {
        private const uint BlockingPollMilliseconds = 100;

        // Another thread may have been handed a JobProgress, and renew the token.
        private readonly object _lock = new object();
        private readonly Action<JobProgress>? _onProgress;
        private IntPtr _job;

        public Job(IntPtr job, Action<JobProgress>? onProgress)
        {
            _job = job;
            _onProgress = onProgress;
        }

        private IntPtr Pointer => _job != IntPtr.Zero ? _job : throw new InvalidOperationException("The job has ended.");

        public void Wait()
        {
            if (Platform.IsWebGl)
            {
                throw new SyntityException(Status.Timeout, Requests.WebGlCannotBlock);
            }

            while (!Poll(BlockingPollMilliseconds))
            {
                Thread.Yield();
            }
        }

        public async Task WaitAsync(CancellationToken cancellation)
        {
            while (!Poll(0))
            {
                await Requests.PauseAsync();
                cancellation.ThrowIfCancellationRequested();
            }
        }

        public void SetToken(string token)
        {
            lock (_lock)
            {
                Check(Native.syn_job_set_token(Pointer, token ?? throw new ArgumentNullException(nameof(token))));
            }
        }

        public string ReadScene()
        {
            var scene = new StringBuilder();
            while (Check(Native.syn_job_next_text(Pointer, out Slice piece)))
            {
                scene.Append(piece.Decode());
            }

            return scene.ToString();
        }

        public ImportSummary ReadSummary()
        {
            var summary = new syn_import_summary { size = Size.Of<syn_import_summary>() };
            Check(Native.syn_job_get_summary(Pointer, ref summary));
            return new ImportSummary(summary);
        }

        public void Dispose()
        {
            lock (_lock)
            {
                Native.syn_job_destroy(_job);
                _job = IntPtr.Zero;
            }
        }

        /// <summary>Says whether the job has succeeded.</summary>
        private bool Poll(uint milliseconds)
        {
            var progress = new syn_job_progress { size = Size.Of<syn_job_progress>() };
            lock (_lock)
            {
                if (Check(Native.syn_job_poll(Pointer, milliseconds)))
                {
                    return true;
                }

                Check(Native.syn_job_get_progress(Pointer, ref progress));
            }

            _onProgress?.Invoke(new JobProgress(this, progress));
            return false;
        }

        private bool Check(Status status)
        {
            if (status < Status.Ok)
            {
                Native.syn_job_get_error(Pointer, out Slice message);
                throw SyntityException.For(status, message.Decode());
            }

            return status == Status.Ok;
        }
    }
}
