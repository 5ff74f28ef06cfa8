using System;
using System.Threading;

namespace Syntity.Interop
{
    /// <summary>
    /// Owns a native world, and is the only way to it. It admits one thread at a time, and frees the
    /// world only when no call is under way, whoever closes it and whenever.
    /// </summary>
    internal sealed class WorldGate
    {
        private const int ExitPatienceMilliseconds = 2000;

        private readonly object _lock = new object();
        private readonly int _patience;
        private IntPtr _world;
        private int _depth;
        private volatile bool _closed;
        private volatile bool _freeing;

        public WorldGate(IntPtr world, TimeSpan patience)
        {
            _world = world;
            Rank = world.ToInt64();
            _patience = (int)Math.Min(Timeouts.Milliseconds(patience), int.MaxValue);
        }

        ~WorldGate()
        {
            // Another finalizer may have handed the world to a thread that is using it now.
            if (!Monitor.TryEnter(_lock))
            {
                GC.ReRegisterForFinalize(this);
                return;
            }

            _closed = true;
            Free();
            Monitor.Exit(_lock);
        }

        /// <summary>Hears of edits that were not saved, where nothing can be thrown.</summary>
        public event Action<SyntityException>? SaveFailed;

        public bool IsClosed => _closed;

        /// <summary>An order among the worlds that are alive.</summary>
        public long Rank { get; }

        public Call Enter() => TryEnter(_patience, out Call call) ? call : throw Refusal();

        /// <summary>Like <see cref="Enter"/>, but a closed world is no error.</summary>
        public bool EnterUnlessClosed(out Call call) => TryEnter(_patience, out call) || (_closed ? false : throw Refusal());

        /// <summary>Enters, unless the world is closed or busy just now.</summary>
        public bool TryEnterAtOnce(out Call call) => TryEnter(0, out call);

        /// <summary>Enters if this thread is inside already, even once the world is closed.</summary>
        public bool TryReenter(out Call call)
        {
            call = default;
            if (!Monitor.IsEntered(_lock))
            {
                return false;
            }

            Monitor.Enter(_lock);
            _depth++;
            call = new Call(this, _world);
            return true;
        }

        public void Exit()
        {
            try
            {
                if (--_depth == 0 && _closed)
                {
                    Free();
                }
            }
            finally
            {
                Monitor.Exit(_lock);
            }
        }

        /// <summary>Admits nobody from now on. The last to leave frees the world, and this waits to be that one.</summary>
        public void Close()
        {
            _closed = true;
            if (Monitor.TryEnter(_lock, _patience))
            {
                _depth++;
                Exit();
            }
        }

        /// <summary>Takes one step of leaving the space, and says whether that is over.</summary>
        public bool TryLeaveAtExit()
        {
            // A thread that is disposing the world holds the lock until its own wait is over.
            while (!Monitor.TryEnter(_lock, ExitPatienceMilliseconds))
            {
                if (!_freeing)
                {
                    Report(new SyntityException(
                        Status.State, "the last edits may not be saved: the process ended during a tick or a transaction"));
                    return true;
                }
            }

            try
            {
                return _world == IntPtr.Zero || Native.syn_world_unwind(_world) != Status.Ok ||
                    Settle(_world, Native.syn_world_leave(_world, Timeouts.Patience(null)));
            }
            finally
            {
                Monitor.Exit(_lock);
            }
        }

        private bool TryEnter(int patience, out Call call)
        {
            call = default;
            if (_closed || !Monitor.TryEnter(_lock, patience))
            {
                return false;
            }

            _depth++;
            if (_closed)
            {
                Exit();
                return false;
            }

            call = new Call(this, _world);
            return true;
        }

        private Exception Refusal() => _closed
            ? new ObjectDisposedException(nameof(World))
            : new SyntityException(
                Status.State,
                $"another thread has been using this world for over {_patience} ms; " +
                "a system or a transaction must not wait for a thread that uses its world");

        private void Free()
        {
            IntPtr world = _world;
            if (world == IntPtr.Zero)
            {
                return;
            }

            _freeing = true;
            _world = IntPtr.Zero;
            try
            {
                Native.syn_world_unwind(world);
                Settle(world, Native.syn_world_disconnect(world));
            }
            finally
            {
                Native.syn_world_destroy(world);
            }
        }

        /// <summary>Reports a failure to leave with everything saved, and says whether leaving is over.</summary>
        private bool Settle(IntPtr world, Status status)
        {
            if (status < Status.Ok)
            {
                Report(new Call(this, world).Failure(status));
            }

            return status != Status.Pending;
        }

        private void Report(SyntityException failure)
        {
            if (SaveFailed is { } handlers)
            {
                handlers(failure);
            }
            else
            {
                ProcessEnd.ReportLoss(failure);
            }
        }
    }
}
