using System;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>
    /// A handle to a component. Copy it freely; there is nothing to free. Once the component is gone,
    /// and for the default value, its members throw with <see cref="Status.Handle"/>.
    /// </summary>
    public readonly partial struct EntityComponent : IEquatable<EntityComponent>
    {
        private readonly World? _world;

        internal EntityComponent(World world, ulong handle)
        {
            _world = handle == 0 ? null : world;
            Handle = handle;
        }

        public World World => _world ?? throw SyntityException.DefaultHandle("component");

        /// <summary>Whether the component exists now. False for the default value, and in a disposed world.</summary>
        public bool IsAlive
        {
            get
            {
                if (_world == null || !_world.Gate.EnterUnlessClosed(out Call call))
                {
                    return false;
                }

                using (call)
                {
                    return Native.syn_component_is_alive(call.World, Handle);
                }
            }
        }

        public Entity Entity => new Entity(World, Describe().entity);

        /// <summary>As the world has it now.</summary>
        public ComponentType Type
        {
            get
            {
                using Call call = Enter();
                ulong typeId = Describe().type_id;
                return World.LastKnownType(call, typeId) ??
                    throw new SyntityException(Status.NotFound, $"the space has retired the type {typeId}");
            }
        }

        /// <summary>Small, unique within the entity, and the order of its components.</summary>
        public int Number => (int)Describe().number;

        /// <summary>The name that it was added with, often empty.</summary>
        public string Name
        {
            get
            {
                // The text is the world's, so the turn must last until it is copied.
                using Call call = Enter();
                return Describe().name.Decode();
            }
        }

        /// <summary>A number that is larger after each change of the component than it was before.</summary>
        public ulong Generation
        {
            get
            {
                using Call call = Enter();
                call.Check(Native.syn_get_generation(call.World, Handle, out ulong generation));
                return generation;
            }
        }

        internal ulong Handle { get; }

        public static bool operator ==(EntityComponent left, EntityComponent right) => left.Equals(right);

        public static bool operator !=(EntityComponent left, EntityComponent right) => !left.Equals(right);

        /// <summary>The component in a typed wrapper, or null if it is of another type.</summary>
        public T? As<T>() where T : struct, ITypedComponent<T>
        {
            using Call call = Enter();
            return Type.IsOrImplements(TypeRef.Of<T>().Resolve(call)) ? default(T).Wrap(this) : default(T?);
        }

        public void Remove()
        {
            using Call call = Enter();
            call.Check(Native.syn_component_remove(call.World, Handle));
        }

        /// <summary>
        /// Whether a property, or by default any, has changed: inside a system, since that system last
        /// ran, its own writes aside; outside, since the last tick began.
        /// </summary>
        public bool HasChanged(PropertyRef? property = null)
        {
            using Call call = Enter();
            call.Check(Native.syn_has_changed(call.World, Handle, KeyOrAny(call, property), out Flag changed));
            return changed;
        }

        /// <summary>Marks a property, or by default all, as changed in this world, and leaves its value.</summary>
        /// <param name="property">Its name or key.</param>
        /// <param name="transient">Forget the mark at the end of the tick, so that only later systems see it.</param>
        public void Touch(PropertyRef? property = null, bool transient = false)
        {
            using Call call = Enter();
            uint key = KeyOrAny(call, property);
            call.Check(transient ? Native.syn_touch_transient(call.World, Handle, key) : Native.syn_touch(call.World, Handle, key));
        }

        /// <summary>Raises an <see cref="EventKind.Action"/> in this world alone.</summary>
        public void InvokeAction(string name, string text = "")
        {
            using Call call = Enter();
            call.Check(Native.syn_invoke_action(call.World, Handle, name, text));
        }

        public bool Equals(EntityComponent other) => _world == other._world && Handle == other.Handle;

        public override bool Equals(object? obj) => obj is EntityComponent other && Equals(other);

        public override int GetHashCode() => Handle.GetHashCode();

        public override string ToString() => IsAlive ? $"{Type} of {Entity}" : "Component (not alive)";

        internal bool BelongsTo(World world) => _world == world;

        private Call Enter() => World.Gate.Enter();

        private uint KeyOrAny(Call call, PropertyRef? property) =>
            property is PropertyRef given ? given.Resolve(call, Handle) : Native.SYN_ANY_KEY;

        private syn_component_info Describe()
        {
            using Call call = Enter();
            var info = new syn_component_info { size = Size.Of<syn_component_info>() };
            call.Check(Native.syn_component_get_info(call.World, Handle, ref info));
            return info;
        }
    }
}
