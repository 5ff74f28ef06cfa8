using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A component type or an interface, as its schema declares it.</summary>
    public sealed class ComponentType
    {
        private readonly ComponentType[] _interfaces;

        internal ComponentType(IntPtr engine, ulong typeId, Dictionary<ulong, ComponentType> interfaces)
        {
            var type = new syn_type_info { size = Size.Of<syn_type_info>() };
            SyntityException.Check(Native.syn_engine_get_type(engine, typeId, ref type), "read a type");
            TypeId = typeId;
            Name = type.name.Decode();
            FormerNames = TypeTable.ReadFormerNames(engine, typeId, Native.SYN_ANY_KEY);
            Id = type.id.Decode();
            Description = type.description.Decode();
            Extras = type.extras.Decode();
            IsInterface = type.is_interface;
            IsScriptable = type.scriptable;
            IsReplicated = type.replicate;
            IsBuiltIn = type.built_in;
            ReadAudiences = TypeTable.ReadTexts(
                (uint index, out Slice audience) => Native.syn_engine_get_read_audience_at(engine, typeId, index, out audience));
            WriteAudiences = TypeTable.ReadTexts(
                (uint index, out Slice audience) => Native.syn_engine_get_write_audience_at(engine, typeId, index, out audience));
            _interfaces = new ComponentType[type.interface_count];
            for (uint index = 0; index < _interfaces.Length; index++)
            {
                SyntityException.Check(Native.syn_engine_get_interface_at(engine, typeId, index, out ulong id), "read a type");
                _interfaces[index] = interfaces[id];
            }

            var properties = new Property[type.property_count];
            for (uint index = 0; index < properties.Length; index++)
            {
                properties[index] = new Property(engine, typeId, index);
            }

            Properties = properties;
        }

        /// <summary>The schema's typeId. An interface's is made up by the engine.</summary>
        public ulong TypeId { get; }

        public string Name { get; }

        /// <summary>The other names that it answers to.</summary>
        public IReadOnlyList<string> FormerNames { get; }

        /// <summary>The namespaced name, such as <c>com.example.audio/Distortion</c>, or empty.</summary>
        public string Id { get; }

        public string Description { get; }

        /// <summary>Unknown and <c>x-</c> members, as a JSON object.</summary>
        public string Extras { get; }

        public bool IsInterface { get; }

        public bool IsScriptable { get; }

        public bool IsReplicated { get; }

        public bool IsBuiltIn { get; }

        /// <summary>Who may read its components: <c>all</c> or <c>server</c> alone, or else <c>owner</c> and each <c>group:NAME</c>.</summary>
        public IReadOnlyList<string> ReadAudiences { get; }

        /// <summary>Who may write them.</summary>
        public IReadOnlyList<string> WriteAudiences { get; }

        /// <summary>In the order of their keys.</summary>
        public IReadOnlyList<Property> Properties { get; }

        /// <summary>The interfaces that this type implements.</summary>
        public IReadOnlyList<ComponentType> Interfaces => _interfaces;

        /// <summary>Finds a property by name, former name or key, or gives null.</summary>
        public Property? FindProperty(PropertyRef property)
        {
            for (int index = 0; index < Properties.Count; index++)
            {
                Property candidate = Properties[index];
                if (property.Name == null ? candidate.Key == property.Key : candidate.AnswersTo(property.Name))
                {
                    return candidate;
                }
            }

            return null;
        }

        public override string ToString() => Name.Length > 0 ? Name : ((TypeRef)TypeId).ToString();

        internal bool IsOrImplements(ulong typeId)
        {
            foreach (ComponentType implemented in _interfaces)
            {
                if (implemented.TypeId == typeId)
                {
                    return true;
                }
            }

            return TypeId == typeId;
        }

        internal bool SaysTheSameAs(ComponentType other) =>
            (Name, Id, Description, Extras, IsScriptable, IsReplicated, IsBuiltIn) ==
                (other.Name, other.Id, other.Description, other.Extras, other.IsScriptable, other.IsReplicated, other.IsBuiltIn) &&
            TypeTable.AreAlike(FormerNames, other.FormerNames, string.Equals) &&
            TypeTable.AreAlike(ReadAudiences, other.ReadAudiences, string.Equals) &&
            TypeTable.AreAlike(WriteAudiences, other.WriteAudiences, string.Equals) &&
            TypeTable.AreAlike(Interfaces, other.Interfaces, ReferenceEquals) &&
            TypeTable.AreAlike(Properties, other.Properties, (left, right) => left.SaysTheSameAs(right));
    }
}
