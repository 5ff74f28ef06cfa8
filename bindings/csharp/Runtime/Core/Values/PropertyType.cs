using Syntity.Interop;

namespace Syntity
{
    /// <summary>What a property holds.</summary>
    public enum PropertyType
    {
        /// <summary>No value.</summary>
        None = syn_value_type.SYN_VALUE_NONE,

        /// <summary>A <see cref="bool"/>.</summary>
        Bool = syn_value_type.SYN_VALUE_BOOL,

        /// <summary>A <see cref="long"/>.</summary>
        Int = syn_value_type.SYN_VALUE_INT,

        /// <summary>A <see cref="float"/>.</summary>
        Float = syn_value_type.SYN_VALUE_FLOAT,

        /// <summary>A <see cref="string"/>.</summary>
        String = syn_value_type.SYN_VALUE_STRING,

        /// <summary>A schema's <c>vec2</c>.</summary>
        Vector2 = syn_value_type.SYN_VALUE_VEC2,

        /// <summary>A schema's <c>vec3</c>.</summary>
        Vector3 = syn_value_type.SYN_VALUE_VEC3,

        /// <summary>A schema's <c>vec4</c>, which may be a quaternion or a colour.</summary>
        Vector4 = syn_value_type.SYN_VALUE_VEC4,

        /// <summary>A schema's <c>stringToStringMap</c>.</summary>
        Map = syn_value_type.SYN_VALUE_MAP,
    }
}
