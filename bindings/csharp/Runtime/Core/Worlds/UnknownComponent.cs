using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A copy of a component whose type the world lacks, or of the part of one that its type lacks.</summary>
    public sealed class UnknownComponent
    {
        internal UnknownComponent(in syn_component_info info, ComponentType? type, IReadOnlyList<UnknownValue> values)
        {
            TypeId = info.type_id;
            Type = type;
            Number = (int)info.number;
            Name = info.name.Decode();
            Values = values;
        }

        public ulong TypeId { get; }

        /// <summary>Null if the world lacks it.</summary>
        public ComponentType? Type { get; }

        /// <summary>Unique within the entity, as in events.</summary>
        public int Number { get; }

        public string Name { get; }

        public IReadOnlyList<UnknownValue> Values { get; }
    }

    /// <summary>A copy of a value that no schema of the world describes.</summary>
    public sealed class UnknownValue
    {
        internal UnknownValue(in syn_value_info info, string json)
        {
            Key = (int)info.key;
            Type = info.value.Type;
            Value = info.value.Copy();
            Json = json;
            IsDisputed = info.disputed;
        }

        public int Key { get; }

        /// <summary>For a type of a later version, this is a number with no name, and <see cref="Value"/> is the default.</summary>
        public PropertyType Type { get; }

        public PropertyValue Value { get; }

        /// <summary>Any value, spelt as scenes do.</summary>
        public string Json { get; }

        /// <summary>Whether the world has this key with another type.</summary>
        public bool IsDisputed { get; }
    }
}
