using System;
using System.Collections;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Components of one world, whose values can be read or written in one call.</summary>
    public readonly struct ComponentList : IReadOnlyList<EntityComponent>
    {
        private readonly World? _world;
        private readonly Memory<ulong> _handles;

        internal ComponentList(World world, Memory<ulong> handles)
        {
            _world = world;
            _handles = handles;
        }

        public int Count => _handles.Length;

        private World World => _world ?? throw SyntityException.DefaultHandle("list of components");

        public EntityComponent this[int index] => new EntityComponent(World, _handles.Span[index]);

        /// <summary>Copies a property of each component to <paramref name="values"/>.</summary>
        /// <param name="property">Its name, or its key in decimal.</param>
        /// <param name="values">Exactly one for each component.</param>
        public void Read(string property, Span<bool> values) => Read(property, PropertyType.Bool, values);

        /// <inheritdoc cref="Read(string, Span{bool})"/>
        public void Read(string property, Span<long> values) => Read(property, PropertyType.Int, values);

        /// <inheritdoc cref="Read(string, Span{bool})"/>
        public void Read(string property, Span<float> values) => Read(property, PropertyType.Float, values);

        /// <inheritdoc cref="Read(string, Span{bool})"/>
        public void Read(string property, Span<double> values) => Read(property, PropertyType.Double, values);

        /// <inheritdoc cref="Read(string, Span{bool})"/>
        public void Read(string property, Span<Vector2> values) => Read(property, PropertyType.Vector2, values);

        /// <inheritdoc cref="Read(string, Span{bool})"/>
        public void Read(string property, Span<Vector3> values) => Read(property, PropertyType.Vector3, values);

        /// <inheritdoc cref="Read(string, Span{bool})"/>
        public void Read(string property, Span<Vector4> values) => Read(property, PropertyType.Vector4, values);

        /// <inheritdoc cref="Read(string, Span{bool})"/>
        public void Read(string property, Span<Quaternion> values) => Read(property, PropertyType.Vector4, values);

        /// <summary>Writes a property of each component. A refusal names the row, and nothing changes.</summary>
        /// <param name="property">Its name, or its key in decimal.</param>
        /// <param name="values">Exactly one for each component.</param>
        public void Write(string property, ReadOnlySpan<bool> values) => Write(property, PropertyType.Bool, values);

        /// <inheritdoc cref="Write(string, ReadOnlySpan{bool})"/>
        public void Write(string property, ReadOnlySpan<long> values) => Write(property, PropertyType.Int, values);

        /// <inheritdoc cref="Write(string, ReadOnlySpan{bool})"/>
        public void Write(string property, ReadOnlySpan<float> values) => Write(property, PropertyType.Float, values);

        /// <inheritdoc cref="Write(string, ReadOnlySpan{bool})"/>
        public void Write(string property, ReadOnlySpan<double> values) => Write(property, PropertyType.Double, values);

        /// <inheritdoc cref="Write(string, ReadOnlySpan{bool})"/>
        public void Write(string property, ReadOnlySpan<Vector2> values) => Write(property, PropertyType.Vector2, values);

        /// <inheritdoc cref="Write(string, ReadOnlySpan{bool})"/>
        public void Write(string property, ReadOnlySpan<Vector3> values) => Write(property, PropertyType.Vector3, values);

        /// <inheritdoc cref="Write(string, ReadOnlySpan{bool})"/>
        public void Write(string property, ReadOnlySpan<Vector4> values) => Write(property, PropertyType.Vector4, values);

        /// <inheritdoc cref="Write(string, ReadOnlySpan{bool})"/>
        public void Write(string property, ReadOnlySpan<Quaternion> values) => Write(property, PropertyType.Vector4, values);

        public ListEnumerator<ComponentList, EntityComponent> GetEnumerator() => new ListEnumerator<ComponentList, EntityComponent>(this);

        IEnumerator<EntityComponent> IEnumerable<EntityComponent>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private void Read<T>(string property, PropertyType type, Span<T> values) where T : unmanaged
        {
            using Call call = World.Gate.Enter();
            call.Check(Native.syn_bulk_read(call.World, _handles.Span, property, type, MemoryMarshal.AsBytes(values)));
        }

        private void Write<T>(string property, PropertyType type, ReadOnlySpan<T> values) where T : unmanaged
        {
            using Call call = World.Gate.Enter();
            call.Check(Native.syn_bulk_write(call.World, _handles.Span, property, type, MemoryMarshal.AsBytes(values)));
        }
    }
}
