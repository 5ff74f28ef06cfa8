using System;
using System.IO;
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
        private readonly Stream? _scene;
        private readonly long _sceneStart;
        private byte[] _piece = Array.Empty<byte>();
        private IntPtr _job;

        /// <summary>A streamed import reads <paramref name="scene"/>, from where that stands now.</summary>
        public Job(IntPtr job, Action<JobProgress>? onProgress, Stream? scene = null)
        {
            _scene = scene;
            _sceneStart = scene?.Position ?? 0;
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
            while (NextPiece(out Slice piece))
            {
                scene.Append(piece.Decode());
                Report();
            }

            return scene.ToString();
        }

        public void WriteScene(Stream destination)
        {
            while (NextPiece(out Slice piece))
            {
                destination.Write(piece.Bytes);
                Report();
            }
        }

        public async Task WriteSceneAsync(Stream destination, CancellationToken cancellation)
        {
            for (int length; (length = CopyNextPiece()) > 0;)
            {
                await destination.WriteAsync(_piece.AsMemory(0, length), cancellation);
                Report();
            }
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
            lock (_lock)
            {
                if (Check(Native.syn_job_poll(Pointer, milliseconds)))
                {
                    return true;
                }
            }

            syn_job_progress progress = Report();
            if (_scene != null && progress.wanted_bytes > 0)
            {
                _scene.Position = _sceneStart + (long)progress.wanted_offset;
                Span<byte> piece = PieceOf((int)progress.wanted_bytes);
                int length = _scene.Read(piece);
                lock (_lock)
                {
                    Check(Native.syn_job_supply(Pointer, piece.Slice(0, length)));
                }
            }

            return false;
        }

        private syn_job_progress Report()
        {
            var progress = new syn_job_progress { size = Size.Of<syn_job_progress>() };
            lock (_lock)
            {
                Check(Native.syn_job_get_progress(Pointer, ref progress));
            }

            _onProgress?.Invoke(new JobProgress(this, progress));
            return progress;
        }

        private Span<byte> PieceOf(int length)
        {
            _piece = _piece.Length < length ? new byte[length] : _piece;
            return _piece.AsSpan(0, length);
        }

        private bool NextPiece(out Slice piece)
        {
            lock (_lock)
            {
                return Check(Native.syn_job_next_text(Pointer, out piece));
            }
        }

        /// <summary>Gives the piece's length, or 0 after the last.</summary>
        private int CopyNextPiece()
        {
            ReadOnlySpan<byte> bytes = NextPiece(out Slice piece) ? piece.Bytes : default;
            bytes.CopyTo(PieceOf(bytes.Length));
            return bytes.Length;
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
