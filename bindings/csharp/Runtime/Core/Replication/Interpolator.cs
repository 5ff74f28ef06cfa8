using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>
    /// Shows the floats and vectors that other peers write a little late, so that their motion is even.
    /// It never changes the world, and allocates no managed memory.
    /// </summary>
    public sealed class Interpolator
    {
        private readonly World _world;

        public Interpolator(World world, double delay = 0.1)
        {
            _world = world ?? throw new ArgumentNullException(nameof(world));
            Delay = delay;
        }

        /// <summary>How many seconds behind the server it plays. Allow for two of the sender's updates.</summary>
        public double Delay { get; set; }

        /// <summary>The server time that is on show: its clock, less the delay.</summary>
        public double Time
        {
            get
            {
                // World.Connection would copy the text of its reason.
                using Call call = _world.Gate.Enter();
                var connection = new syn_connection_info { size = Size.Of<syn_connection_info>() };
                call.Check(Native.syn_world_get_connection(call.World, ref connection));
                return connection.server_time - Delay;
            }
        }

        /// <summary>A property as it was at <see cref="Time"/>. It is followed from the first call, so call this in each frame.</summary>
        public PropertyValue Get(EntityComponent component, PropertyRef property) => Get(component, property, Time);

        /// <summary>A property as it was at a time on the server's clock, between the edits on either side.</summary>
        public PropertyValue Get(EntityComponent component, PropertyRef property, double time)
        {
            using Call call = _world.Gate.Enter();
            ulong handle = _world.HandleOf(component);
            call.Check(Native.syn_interpolate(call.World, handle, property.Resolve(call, handle), time, Delay, out NativeValue value));
            return value.Copy();
        }

        /// <summary>Goes to the component's current values at once, as for a teleport.</summary>
        public void Skip(EntityComponent component)
        {
            using Call call = _world.Gate.Enter();
            call.Check(Native.syn_skip_interpolation(call.World, _world.HandleOf(component)));
        }
    }
}
