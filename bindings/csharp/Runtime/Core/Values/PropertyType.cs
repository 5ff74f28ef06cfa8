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

        /// <summary>A <see cref="double"/>.</summary>
        Double = syn_value_type.SYN_VALUE_DOUBLE,

        /// <summary>An array of <see cref="byte"/>.</summary>
        Bytes = syn_value_type.SYN_VALUE_BYTES,

        /// <summary>A schema's <c>bool[]</c>.</summary>
        BoolList = syn_value_type.SYN_VALUE_BOOL_LIST,

        /// <summary>A schema's <c>int[]</c>.</summary>
        IntList = syn_value_type.SYN_VALUE_INT_LIST,

        /// <summary>A schema's <c>float[]</c>.</summary>
        FloatList = syn_value_type.SYN_VALUE_FLOAT_LIST,

        /// <summary>A schema's <c>string[]</c>.</summary>
        StringList = syn_value_type.SYN_VALUE_STRING_LIST,

        /// <summary>A schema's <c>vec2[]</c>.</summary>
        Vector2List = syn_value_type.SYN_VALUE_VEC2_LIST,

        /// <summary>A schema's <c>vec3[]</c>.</summary>
        Vector3List = syn_value_type.SYN_VALUE_VEC3_LIST,

        /// <summary>A schema's <c>vec4[]</c>.</summary>
        Vector4List = syn_value_type.SYN_VALUE_VEC4_LIST,

        /// <summary>A schema's <c>double[]</c>.</summary>
        DoubleList = syn_value_type.SYN_VALUE_DOUBLE_LIST,
    }
}
