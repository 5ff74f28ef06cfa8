using System;
using System.Diagnostics;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Owns a native job for the length of one call, and runs it by blocking or as a task.</summary>
    internal sealed class Job : IDisposable
    {
        private const uint BlockingPollMilliseconds = 100;

        // For how long a job that has work goes on before it lets a frame pass.
        private const int BusyMilliseconds = 4;

        // Another thread may have been handed a JobProgress, and renew the token.
        private readonly object _lock = new object();
        private readonly JobOptions? _options;
        private readonly Stream? _source;
        private readonly long _sourceStart;
        private readonly Action? _afterPoll;
        private readonly Stopwatch _sincePause = Stopwatch.StartNew();
        private byte[] _piece = Array.Empty<byte>();
        private IntPtr _job;
        private bool _isBusy;

        /// <summary>A streamed job reads <paramref name="source"/>, from where that stands now.</summary>
        public Job(IntPtr job, JobOptions? options, Stream? source = null, Action? afterPoll = null)
        {
            _source = source;
            _sourceStart = source?.Position ?? 0;
            _job = job;
            _options = options;
            _afterPoll = afterPoll;
        }

        private IntPtr Pointer => _job != IntPtr.Zero ? _job : throw new InvalidOperationException("The job has ended.");

        public static syn_job_options NativeOptions(JobOptions? options) => new syn_job_options
        {
            size = Size.Of<syn_job_options>(),
            timeout_ms = options?.Timeout is TimeSpan timeout ? Math.Max(Timeouts.Milliseconds(timeout), 1) : 0,
            replace = options is ImportOptions { Replace: true },
            dry_run = options is ImportOptions { DryRun: true } or CopyOptions { DryRun: true },
            visible = options is ExportOptions { Visible: true },
            omit_assets = options is ExportOptions { OmitAssets: true },
        };

        /// <summary>How many bytes a job would read from a stream.</summary>
        public static ulong SizeOf(Stream source, string parameter) =>
            (source ?? throw new ArgumentNullException(parameter)).CanSeek && source.CanRead
                ? (ulong)Math.Max(source.Length - source.Position, 0)
                : throw new ArgumentException("It may be read twice, so the stream must be able to read and seek.", parameter);

        public void Wait()
        {
            if (Platform.IsWebGl)
            {
                throw new SyntityException(Status.Timeout, Requests.WebGlCannotBlock);
            }

            RunAlone();
        }

        /// <summary>Blocks, which WebGL allows only for a job that needs no server.</summary>
        public void RunAlone()
        {
            while (!Poll(BlockingPollMilliseconds))
            {
                Thread.Yield();
            }
        }

        public async Task WaitAsync(CancellationToken cancellation)
        {
            while (!Poll(0))
            {
                await PauseAsync(cancellation);
            }
        }

        public void SetToken(string token)
        {
            lock (_lock)
            {
                Check(Native.syn_job_set_token(Pointer, token ?? throw new ArgumentNullException(nameof(token))));
            }
        }

        public void WriteScene(Stream destination)
        {
            while (NextPiece(out Slice piece))
            {
                destination.Write(piece.Bytes);
                Report();
            }

            ReportMissingAssets();
        }

        public async Task WriteSceneAsync(Stream destination, CancellationToken cancellation)
        {
            for (int length; (length = CopyNextPiece()) >= 0;)
            {
                await destination.WriteAsync(_piece.AsMemory(0, length), cancellation);
                Report();
                await PauseAsync(cancellation);
            }

            ReportMissingAssets();
        }

        public string ReadResult()
        {
            Report();
            Check(Native.syn_job_get_result(Pointer, out Slice result));
            return result.Decode();
        }

        public byte[] ReadBytes()
        {
            Report();
            Check(Native.syn_job_take_bytes(Pointer, out Slice data));
            return data.Bytes.ToArray();
        }

        public void ReportMissingAssets()
        {
            for (uint index = 0; Check(Native.syn_job_get_missing_asset_at(Pointer, index, out Slice uri)); index++)
            {
                (_options?.OnMissingAsset ?? WarnOfMissingAsset)(uri.Decode());
            }
        }

        public ImportSummary ReadSummary()
        {
            ReportMissingAssets();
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

        private static void WarnOfMissingAsset(string uri) => Warnings.Write($"{uri} is missing, and was left out");

        private async Task PauseAsync(CancellationToken cancellation)
        {
            if (!_isBusy)
            {
                await Requests.PauseAsync();
                _sincePause.Restart();
            }
            else if (_sincePause.ElapsedMilliseconds >= BusyMilliseconds)
            {
                await Task.Yield();
                _sincePause.Restart();
            }

            cancellation.ThrowIfCancellationRequested();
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

            _afterPoll?.Invoke();
            syn_job_progress progress = Report();
            if (_source != null && progress.wanted_bytes > 0)
            {
                _source.Position = _sourceStart + (long)progress.wanted_offset;
                Span<byte> piece = PieceOf((int)progress.wanted_bytes);
                int length = _source.Read(piece);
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

            _isBusy = progress.is_busy;
            _options?.OnProgress?.Invoke(new JobProgress(this, progress));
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

        /// <summary>Gives the piece's length, or -1 after the last.</summary>
        private int CopyNextPiece()
        {
            if (!NextPiece(out Slice piece))
            {
                return -1;
            }

            piece.Bytes.CopyTo(PieceOf(piece.Bytes.Length));
            return piece.Bytes.Length;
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
