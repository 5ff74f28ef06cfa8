using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Numerics;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>
    /// A value of any property type, held without boxing. Each type converts to it by itself, and
    /// back by a cast, which throws <see cref="InvalidCastException"/> for the wrong type.
    /// </summary>
    public readonly partial struct PropertyValue : IEquatable<PropertyValue>
    {
        // A double has its bits here, and the nearest float in the first lane.
        private readonly long _integer;
        private readonly Vector4 _lanes;
        private readonly object? _reference;

        /// <summary>A map. The value refers to the dictionary, and does not copy it.</summary>
        public PropertyValue(IReadOnlyDictionary<string, string>? map) : this(PropertyType.Map, map)
        {
        }

        private PropertyValue(PropertyType type, object? reference) : this()
        {
            Type = reference == null ? PropertyType.None : type;
            _reference = reference;
        }

        private PropertyValue(PropertyType type, long integer) : this()
        {
            Type = type;
            _integer = integer;
        }

        private PropertyValue(PropertyType type, Vector4 lanes, long integer = 0) : this()
        {
            Type = type;
            _lanes = lanes;
            _integer = integer;
        }

        /// <summary><see cref="PropertyType.None"/> for the default value and for null, which no property takes.</summary>
        public PropertyType Type { get; }

        private bool IsReal => Type is PropertyType.Float or PropertyType.Double;

        public static implicit operator PropertyValue(bool value) => new PropertyValue(PropertyType.Bool, value ? 1 : 0);

        public static implicit operator PropertyValue(long value) => new PropertyValue(PropertyType.Int, value);

        public static implicit operator PropertyValue(float value) =>
            new PropertyValue(PropertyType.Float, new Vector4(value, 0, 0, 0));

        public static implicit operator PropertyValue(double value) =>
            new PropertyValue(PropertyType.Double, new Vector4((float)value, 0, 0, 0), BitConverter.DoubleToInt64Bits(value));

        /// <summary>The value refers to the array, and does not copy it.</summary>
        public static implicit operator PropertyValue(byte[]? value) => new PropertyValue(PropertyType.Bytes, value);

        public static implicit operator PropertyValue(string? value) => new PropertyValue(PropertyType.String, value);

        public static implicit operator PropertyValue(Vector2 value) =>
            new PropertyValue(PropertyType.Vector2, new Vector4(value, 0, 0));

        public static implicit operator PropertyValue(Vector3 value) =>
            new PropertyValue(PropertyType.Vector3, new Vector4(value, 0));

        public static implicit operator PropertyValue(Vector4 value) => new PropertyValue(PropertyType.Vector4, value);

        public static implicit operator PropertyValue(Quaternion value) => new Vector4(value.X, value.Y, value.Z, value.W);

        public static implicit operator PropertyValue(Dictionary<string, string>? value) => new PropertyValue(value);

        public static explicit operator bool(PropertyValue value) => value.Expect(PropertyType.Bool)._integer != 0;

        public static explicit operator long(PropertyValue value) => value.Expect(PropertyType.Int)._integer;

        /// <summary>A float, or the nearest to a double.</summary>
        public static explicit operator float(PropertyValue value) =>
            (value.IsReal ? value : value.Expect(PropertyType.Float))._lanes.X;

        /// <summary>A double or a float.</summary>
        public static explicit operator double(PropertyValue value) =>
            value.Type == PropertyType.Float ? value._lanes.X : BitConverter.Int64BitsToDouble(value.Expect(PropertyType.Double)._integer);

        public static explicit operator byte[](PropertyValue value) => (byte[])value.Expect(PropertyType.Bytes)._reference!;

        public static explicit operator string(PropertyValue value) => (string)value.Expect(PropertyType.String)._reference!;

        public static explicit operator Vector2(PropertyValue value) =>
            new Vector2(value.Expect(PropertyType.Vector2)._lanes.X, value._lanes.Y);

        public static explicit operator Vector3(PropertyValue value) =>
            new Vector3(value.Expect(PropertyType.Vector3)._lanes.X, value._lanes.Y, value._lanes.Z);

        public static explicit operator Vector4(PropertyValue value) => value.Expect(PropertyType.Vector4)._lanes;

        public static explicit operator Quaternion(PropertyValue value) =>
            new Quaternion(value.Expect(PropertyType.Vector4)._lanes.X, value._lanes.Y, value._lanes.Z, value._lanes.W);

        public static bool operator ==(PropertyValue left, PropertyValue right) => left.Equals(right);

        public static bool operator !=(PropertyValue left, PropertyValue right) => !left.Equals(right);

        /// <summary>The entries of a map, for which C# allows no cast.</summary>
        public IReadOnlyDictionary<string, string> AsMap() =>
            (IReadOnlyDictionary<string, string>)Expect(PropertyType.Map)._reference!;

        /// <summary>Whether both have one type and the same content. A float also equals the doubles that narrow to it.</summary>
        public bool Equals(PropertyValue other) => Type != other.Type
            ? IsReal && other.IsReal && _lanes.Equals(other._lanes)
            : _reference switch
            {
                IReadOnlyDictionary<string, string> map => SameEntries(map, other.AsMap()),
                byte[] bytes => bytes.SequenceEqual((byte[])other),
                PropertyValue[] items => items.SequenceEqual(other.Items),
                _ => (_integer == other._integer || (IsReal && (double)this == (double)other)) &&
                    _lanes.Equals(other._lanes) && Equals(_reference, other._reference),
            };

        public override bool Equals(object? obj) => obj is PropertyValue other && Equals(other);

        public override int GetHashCode() => IsReal ? _lanes.GetHashCode() : HashCode.Combine(Type, _integer, _lanes, _reference as string);

        /// <summary>The value for people to read, the same in every culture.</summary>
        public override string ToString() => Type switch
        {
            PropertyType.Bool => (bool)this ? "true" : "false",
            PropertyType.Int => _integer.ToString(CultureInfo.InvariantCulture),
            PropertyType.Float => Spell(_lanes.X),
            PropertyType.String => (string)this,
            PropertyType.Vector2 => $"[{Spell(_lanes.X, _lanes.Y)}]",
            PropertyType.Vector3 => $"[{Spell(_lanes.X, _lanes.Y, _lanes.Z)}]",
            PropertyType.Vector4 => $"[{Spell(_lanes.X, _lanes.Y, _lanes.Z, _lanes.W)}]",
            PropertyType.Map => "{" + string.Join(", ", AsMap().Select(entry => $"{entry.Key}: {entry.Value}")) + "}",
            PropertyType.Double => ((double)this).ToString("R", CultureInfo.InvariantCulture),
            PropertyType.Bytes => Convert.ToBase64String((byte[])this),
            _ => _reference is PropertyValue[] items ? $"[{string.Join(", ", items)}]" : "null",
        };

        /// <summary>As the library takes it, with its text and items in <paramref name="memory"/>.</summary>
        internal NativeValue ToNative(NativeOverrides memory) => Type switch
        {
            PropertyType.None => memory.Text(Type, "null"),
            PropertyType.Bool or PropertyType.Int or PropertyType.Double => new NativeValue(Type, _integer),
            PropertyType.String => memory.Text(Type, (string)this),
            PropertyType.Map => NativeValue.Pack(AsMap(), out uint count) is string packed
                ? memory.Text(Type, packed, count)
                : memory.Text(PropertyType.None, "a map that holds null"),
            PropertyType.Bytes => memory.Bytes((byte[])this),
            _ => _reference is PropertyValue[] items ? memory.Items(items) : new NativeValue(Type, _lanes),
        };

        private static string Spell(params float[] numbers) =>
            string.Join(", ", numbers.Select(number => number.ToString("R", CultureInfo.InvariantCulture)));

        private static bool SameEntries(IReadOnlyDictionary<string, string> left, IReadOnlyDictionary<string, string> right) =>
            left.Count == right.Count &&
            left.All(entry => right.TryGetValue(entry.Key, out string? text) && text == entry.Value);

        private PropertyValue Expect(PropertyType type) =>
            Type == type ? this : throw new InvalidCastException($"The value {this} is of type {Type}, not {type}.");
    }
}
