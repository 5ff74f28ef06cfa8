using UnityEngine;
using Numerics = System.Numerics;

namespace Syntity
{
    /// <summary>Converts between Unity's types and those of properties.</summary>
    /// <remarks>
    /// A space is right-handed, as glTF is, so positions and rotations are mirrored in X, as Unity's glTF
    /// importers mirror them. A property's colour is linear, and a <see cref="Color"/> is sRGB.
    /// </remarks>
    public static class UnityConversions
    {
        /// <summary>A position or a direction, mirrored.</summary>
        public static Vector3 ToUnityPosition(this Numerics.Vector3 value) => new Vector3(Negated(value.X), value.Y, value.Z);

        /// <inheritdoc cref="ToUnityPosition"/>
        public static Numerics.Vector3 ToSyntityPosition(this Vector3 value) => new Numerics.Vector3(Negated(value.x), value.y, value.z);

        /// <summary>A rotation, mirrored.</summary>
        public static Quaternion ToUnityRotation(this Numerics.Quaternion value) =>
            new Quaternion(value.X, Negated(value.Y), Negated(value.Z), value.W);

        /// <inheritdoc cref="ToUnityRotation"/>
        public static Numerics.Quaternion ToSyntityRotation(this Quaternion value) =>
            new Numerics.Quaternion(value.x, Negated(value.y), Negated(value.z), value.w);

        /// <summary>An opaque colour, from linear RGB.</summary>
        public static Color ToUnityColor(this Numerics.Vector3 value) => new Color(value.X, value.Y, value.Z, 1).gamma;

        /// <summary>A colour, from linear RGBA.</summary>
        public static Color ToUnityColor(this Numerics.Vector4 value) => new Color(value.X, value.Y, value.Z, value.W).gamma;

        /// <summary>Linear RGB, for a <c>vec3</c>.</summary>
        public static Numerics.Vector3 ToSyntityRgb(this Color value)
        {
            Color linear = value.linear;
            return new Numerics.Vector3(linear.r, linear.g, linear.b);
        }

        /// <summary>Linear RGBA, for a <c>vec4</c>.</summary>
        public static Numerics.Vector4 ToSyntityRgba(this Color value) => new Numerics.Vector4(value.ToSyntityRgb(), value.a);

        /// <summary>The same numbers, as for a size or a scale.</summary>
        public static Vector2 ToUnityVector(this Numerics.Vector2 value) => new Vector2(value.X, value.Y);

        /// <inheritdoc cref="ToUnityVector(Numerics.Vector2)"/>
        public static Vector3 ToUnityVector(this Numerics.Vector3 value) => new Vector3(value.X, value.Y, value.Z);

        /// <inheritdoc cref="ToUnityVector(Numerics.Vector2)"/>
        public static Vector4 ToUnityVector(this Numerics.Vector4 value) => new Vector4(value.X, value.Y, value.Z, value.W);

        /// <inheritdoc cref="ToUnityVector(Numerics.Vector2)"/>
        public static Numerics.Vector2 ToSyntityVector(this Vector2 value) => new Numerics.Vector2(value.x, value.y);

        /// <inheritdoc cref="ToUnityVector(Numerics.Vector2)"/>
        public static Numerics.Vector3 ToSyntityVector(this Vector3 value) => new Numerics.Vector3(value.x, value.y, value.z);

        /// <inheritdoc cref="ToUnityVector(Numerics.Vector2)"/>
        public static Numerics.Vector4 ToSyntityVector(this Vector4 value) => new Numerics.Vector4(value.x, value.y, value.z, value.w);

        // A minus sign would put -0 in scenes.
        private static float Negated(float value) => value == 0 ? 0 : -value;
    }
}
