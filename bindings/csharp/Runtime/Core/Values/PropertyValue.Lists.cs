using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Syntity
{
    public readonly partial struct PropertyValue
    {
        private PropertyValue[] Items =>
            _reference as PropertyValue[] ?? throw new InvalidCastException($"The value {this} is of type {Type}, which is not a list.");

        public static implicit operator PropertyValue(bool[]? value) => ListOf(PropertyType.BoolList, value, item => item);

        public static implicit operator PropertyValue(long[]? value) => ListOf(PropertyType.IntList, value, item => item);

        public static implicit operator PropertyValue(int[]? value) => ListOf(PropertyType.IntList, value, item => item);

        public static implicit operator PropertyValue(float[]? value) => ListOf(PropertyType.FloatList, value, item => item);

        public static implicit operator PropertyValue(double[]? value) => ListOf(PropertyType.DoubleList, value, item => item);

        public static implicit operator PropertyValue(string[]? value) => ListOf(PropertyType.StringList, value, item => item);

        public static implicit operator PropertyValue(Vector2[]? value) => ListOf(PropertyType.Vector2List, value, item => item);

        public static implicit operator PropertyValue(Vector3[]? value) => ListOf(PropertyType.Vector3List, value, item => item);

        public static implicit operator PropertyValue(Vector4[]? value) => ListOf(PropertyType.Vector4List, value, item => item);

        public static implicit operator PropertyValue(Quaternion[]? value) => ListOf(PropertyType.Vector4List, value, item => item);

        /// <summary>A list, whose items are copied.</summary>
        /// <typeparam name="T">bool, long, int, float, double, string, a vector or Quaternion.</typeparam>
        public static PropertyValue FromList<T>(IEnumerable<T>? items) => (object?)items?.ToArray() switch
        {
            // The runtime would also take an array of unsigned numbers for one of signed ones.
            bool[] list => list,
            long[] list when default(T) is long => list,
            int[] list when default(T) is int => list,
            float[] list => list,
            double[] list => list,
            string[] list => list,
            Vector2[] list => list,
            Vector3[] list => list,
            Vector4[] list => list,
            Quaternion[] list => list,
            null => default(PropertyValue),
            _ => throw new ArgumentException("A list holds bools, longs, ints, floats, doubles, strings, vectors or quaternions.", nameof(items)),
        };

        /// <summary>A list of this type, for code that handles items of any. The library checks them when it is written.</summary>
        public static PropertyValue FromItems(PropertyType type, IEnumerable<PropertyValue>? items) =>
            IsList(type) ? new PropertyValue(type, items?.ToArray()) : throw new ArgumentException($"{type} is not a type of list.", nameof(type));

        /// <summary>A copy of a list's items.</summary>
        /// <typeparam name="T">What each item may be cast to, or <see cref="PropertyValue"/>.</typeparam>
        /// <exception cref="InvalidCastException">It is not a list of that.</exception>
        public T[] AsList<T>() => (T[])((object)Array.Empty<T>() switch
        {
            bool[] => Array.ConvertAll(Items, item => (bool)item),
            long[] when default(T) is long => Array.ConvertAll(Items, item => (long)item),
            int[] when default(T) is int => Array.ConvertAll(Items, item => checked((int)(long)item)),
            float[] => Array.ConvertAll(Items, item => (float)item),
            double[] => Array.ConvertAll(Items, item => (double)item),
            string[] => Array.ConvertAll(Items, item => (string)item),
            Vector2[] => Array.ConvertAll(Items, item => (Vector2)item),
            Vector3[] => Array.ConvertAll(Items, item => (Vector3)item),
            Vector4[] => Array.ConvertAll(Items, item => (Vector4)item),
            Quaternion[] => Array.ConvertAll(Items, item => (Quaternion)item),
            _ => Items.Clone(),
        });

        internal static bool IsList(PropertyType type) => type is >= PropertyType.BoolList and <= PropertyType.DoubleList;

        private static PropertyValue ListOf<T>(PropertyType type, T[]? items, Converter<T, PropertyValue> convert) =>
            new PropertyValue(type, items == null ? null : Array.ConvertAll(items, convert));
    }
}
