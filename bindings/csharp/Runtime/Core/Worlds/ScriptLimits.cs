using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>The limits on each script of a world. Setting one applies from every script's next call.</summary>
    /// <remarks>
    /// A script that passes one is stopped until its source is changed or touched, and is reported as
    /// an <see cref="EventKind.ScriptError"/> with <see cref="Status.Limit"/>. None may be 0.
    /// </remarks>
    public sealed class ScriptLimits
    {
        private readonly WorldGate _gate;

        internal ScriptLimits(WorldGate gate) => _gate = gate;

        private delegate void Edit(ref syn_script_limits limits);

        /// <summary>Its start, or one callback.</summary>
        public TimeSpan CallTime
        {
            get => TimeSpan.FromMilliseconds(Read().call_ms);
            set => Change((ref syn_script_limits limits) => limits.call_ms = Timeouts.Milliseconds(value));
        }

        /// <summary>All its calls in one tick.</summary>
        public TimeSpan TickTime
        {
            get => TimeSpan.FromMilliseconds(Read().tick_ms);
            set => Change((ref syn_script_limits limits) => limits.tick_ms = Timeouts.Milliseconds(value));
        }

        /// <summary>All scripts together in one tick. The rest wait for the next.</summary>
        public TimeSpan TotalTime
        {
            get => TimeSpan.FromMilliseconds(Read().total_ms);
            set => Change((ref syn_script_limits limits) => limits.total_ms = Timeouts.Milliseconds(value));
        }

        /// <summary>Its heap, and apart from that the text that it stores in the world.</summary>
        public uint MemoryBytes
        {
            get => Read().memory_bytes;
            set => Change((ref syn_script_limits limits) => limits.memory_bytes = value);
        }

        /// <summary>Its share of the ticking thread's stack, which must have 64 KiB more.</summary>
        public uint StackBytes
        {
            get => Read().stack_bytes;
            set => Change((ref syn_script_limits limits) => limits.stack_bytes = value);
        }

        /// <summary>Nested calls.</summary>
        public uint CallDepth
        {
            get => Read().call_depth;
            set => Change((ref syn_script_limits limits) => limits.call_depth = value);
        }

        /// <summary>The messages and actions that it sends in one tick.</summary>
        public uint Messages
        {
            get => Read().messages;
            set => Change((ref syn_script_limits limits) => limits.messages = value);
        }

        /// <summary>The entities and components that it made and that still exist.</summary>
        public uint Creations
        {
            get => Read().creations;
            set => Change((ref syn_script_limits limits) => limits.creations = value);
        }

        private syn_script_limits Read()
        {
            using Call call = _gate.Enter();
            var limits = new syn_script_limits { size = Size.Of<syn_script_limits>() };
            call.Check(Native.syn_world_get_script_limits(call.World, ref limits));
            return limits;
        }

        private void Change(Edit edit)
        {
            using Call call = _gate.Enter();
            syn_script_limits limits = Read();
            edit(ref limits);
            call.Check(Native.syn_world_set_script_limits(call.World, limits));
        }
    }
}
