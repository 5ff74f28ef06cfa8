using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>A property as its schema declares it. An interface's has only a name, a type and a description.</summary>
    public sealed class Property
    {
        private readonly string[] _formerNames;

        internal Property(IntPtr engine, ulong typeId, uint position)
        {
            var property = new syn_property_info { size = Size.Of<syn_property_info>() };
            SyntityException.Check(Native.syn_engine_get_property_at(engine, typeId, position, ref property), "read a property");
            Key = (int)property.key;
            Name = property.name.Decode();
            _formerNames = TypeTable.ReadFormerNames(engine, typeId, property.key);
            Type = property.type;
            ElementType = property.element_type;
            LaneCount = (int)property.lane_count;
            PackedSize = (int)property.packed_size;
            Description = property.description.Decode();
            Format = property.format.Decode();
            Extras = property.extras.Decode();
            IsScriptable = property.scriptable;
            MaxBytes = property.max_bytes == 0 ? null : (int?)property.max_bytes;
            MaxItems = property.max_items == 0 ? null : (int?)property.max_items;
            ItemType = property.item_type;
            DefaultValue = property.default_value.Copy();
            Minimum = Bound(property.minimum);
            Maximum = Bound(property.maximum);

            var options = new PropertyOption[property.option_count];
            for (uint index = 0; index < options.Length; index++)
            {
                var option = new syn_option_info { size = Size.Of<syn_option_info>() };
                SyntityException.Check(Native.syn_engine_get_option_at(engine, typeId, property.key, index, ref option), "read an option");
                options[index] = new PropertyOption(option);
            }

            Options = options;
        }

        public int Key { get; }

        public string Name { get; }

        /// <summary>The other names that it answers to.</summary>
        public IReadOnlyList<string> FormerNames => _formerNames;

        public PropertyType Type { get; }

        /// <summary>A list's, else <see cref="PropertyType.None"/>. The lanes, range, options, format and <see cref="MaxBytes"/> are then an item's.</summary>
        public PropertyType ItemType { get; }

        /// <summary>The declared limit on a list, or null.</summary>
        public int? MaxItems { get; }

        /// <summary>The type of one lane: a float for a vector, else <see cref="Type"/>.</summary>
        public PropertyType ElementType { get; }

        /// <summary>2 to 4 for a vector, else 1.</summary>
        public int LaneCount { get; }

        /// <summary>The bytes of one value in a <see cref="ComponentList"/>'s span, or 0 if it has no such form.</summary>
        public int PackedSize { get; }

        public string Description { get; }

        /// <summary>"color", "quaternion", "uri", "entity", "audience", or empty.</summary>
        public string Format { get; }

        /// <summary>Unknown and <c>x-</c> members, as a JSON object.</summary>
        public string Extras { get; }

        public bool IsScriptable { get; }

        /// <summary>The declared limit on a string, a map or <c>bytes</c>, or null.</summary>
        public int? MaxBytes { get; }

        public PropertyValue DefaultValue { get; }

        /// <summary>The lower end of the range, or null.</summary>
        public PropertyValue? Minimum { get; }

        /// <summary>The upper end of the range, or null.</summary>
        public PropertyValue? Maximum { get; }

        /// <summary>The values allowed, in the order declared. Empty when any is.</summary>
        public IReadOnlyList<PropertyOption> Options { get; }

        public override string ToString() => Name.Length > 0 ? Name : ((PropertyRef)Key).ToString();

        internal bool AnswersTo(string name) => name == Name || Array.IndexOf(_formerNames, name) >= 0;

        internal bool SaysTheSameAs(Property other) =>
            (Key, Name, Type, Description, Format, Extras, IsScriptable) ==
                (other.Key, other.Name, other.Type, other.Description, other.Format, other.Extras, other.IsScriptable) &&
            (MaxBytes, MaxItems) == (other.MaxBytes, other.MaxItems) &&
            DefaultValue.Equals(other.DefaultValue) && Minimum.Equals(other.Minimum) && Maximum.Equals(other.Maximum) &&
            TypeTable.AreAlike(FormerNames, other.FormerNames, string.Equals) &&
            TypeTable.AreAlike(Options, other.Options, (left, right) => left.SaysTheSameAs(right));

        private static PropertyValue? Bound(NativeValue bound)
        {
            PropertyValue value = bound.Copy();
            return value.Type == PropertyType.None ? default(PropertyValue?) : value;
        }
    }

    /// <summary>One of the values that a property allows.</summary>
    public sealed class PropertyOption
    {
        internal PropertyOption(syn_option_info option)
        {
            Name = option.name.Decode();
            Value = option.value.Copy();
            Description = option.description.Decode();
            Extras = option.extras.Decode();
        }

        public string Name { get; }

        public PropertyValue Value { get; }

        public string Description { get; }

        /// <summary>Unknown and <c>x-</c> members, as a JSON object.</summary>
        public string Extras { get; }

        public override string ToString() => Name;

        internal bool SaysTheSameAs(PropertyOption other) =>
            (Name, Description, Extras) == (other.Name, other.Description, other.Extras) && Value.Equals(other.Value);
    }
}
