using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    public sealed partial class World
    {
        // With the types that the world has had and lost, which components and events may still name.
        private readonly Dictionary<ulong, ComponentType> _lastKnownTypes = new Dictionary<ulong, ComponentType>();
        private readonly bool _hasUnknownEvents;
        private TypeTable _types;
        private uint _schemaVersion;

        /// <summary>The component types that it has now, by typeId: its engine's, its space's and its scenes'.</summary>
        /// <remarks>The list is the same object until <see cref="EventKind.SchemaChanged"/>, and a type until it changes itself.</remarks>
        public IReadOnlyList<ComponentType> Types
        {
            get
            {
                using Call call = Gate.Enter();
                return FollowTypes(call).Types;
            }
        }

        /// <summary>The interfaces that it has now, by name.</summary>
        public IReadOnlyList<ComponentType> Interfaces
        {
            get
            {
                using Call call = Gate.Enter();
                return FollowTypes(call).Interfaces;
            }
        }

        /// <summary>Finds a type or an interface by typeId, name, former name or namespaced id, or gives null.</summary>
        public ComponentType? FindType(TypeRef type)
        {
            using Call call = Gate.Enter();
            ulong id = type.Id;
            return type.Name == null || Native.syn_world_find_type(call.World, type.Name, out id) == Status.Ok
                ? FollowTypes(call).Find(id)
                : null;
        }

        /// <summary>Makes an engine with the types that it has now, to make other worlds with. The caller disposes it.</summary>
        public Engine Reflect()
        {
            using Call call = Gate.Enter();
            TypeTable types = FollowTypes(call);
            call.Check(Native.syn_world_reflect(call.World, out IntPtr engine));
            return new Engine(engine, types);
        }

        internal ComponentType? LastKnownType(Call call, ulong typeId) =>
            FollowTypes(call).Find(typeId) ?? (_lastKnownTypes.TryGetValue(typeId, out ComponentType? retired) ? retired : null);

        // Without unknown events the type was known when the event happened, though it may be retired by now.
        private ComponentType? TypeOfEvent(Call call, ulong typeId) =>
            _hasUnknownEvents ? FollowTypes(call).Find(typeId) : LastKnownType(call, typeId);

        private TypeTable FollowTypes(Call call)
        {
            uint version = Native.syn_world_get_schema_version(call.World);
            if (version == _schemaVersion)
            {
                return _types;
            }

            call.Check(Native.syn_world_reflect(call.World, out IntPtr engine));
            try
            {
                _types = new TypeTable(engine, _types);
            }
            finally
            {
                Native.syn_engine_destroy(engine);
            }

            _schemaVersion = version;
            foreach (ComponentType type in _types.Types)
            {
                _lastKnownTypes[type.TypeId] = type;
            }

            return _types;
        }
    }
}
