using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Settings for <see cref="Engine.CreateWorld"/> and <see cref="Engine.Connect"/>. Each starts at its default.</summary>
    public sealed class WorldOptions
    {
        private syn_world_options _options;
        private TimeSpan _busyTimeout = Timeouts.Default;

        public WorldOptions() => Native.syn_world_options_init(ref _options, Size.Of<syn_world_options>());

        /// <summary>The unread events that are kept before <see cref="EventKind.Overflow"/>.</summary>
        public uint MaxEvents
        {
            get => _options.max_events;
            set => _options.max_events = value;
        }

        /// <summary>Report types and keys that the engine lacks, too. False by default.</summary>
        public bool UnknownEvents
        {
            get => _options.unknown_events;
            set => _options.unknown_events = value;
        }

        /// <summary>
        /// How long a thread waits for its turn with the world before it throws, which turns a
        /// deadlock into an error. The default is 30 seconds.
        /// </summary>
        public TimeSpan BusyTimeout
        {
            get => _busyTimeout;
            set => _busyTimeout = TimeSpan.FromMilliseconds(Timeouts.Milliseconds(value));
        }

        internal syn_world_options Options => _options;
    }
}
