using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    public readonly partial struct Entity
    {
        /// <summary>Copies what it holds of types and keys that the world has no schema for, by number.</summary>
        public IReadOnlyList<UnknownComponent> GetUnknownComponents()
        {
            using Call call = Enter();
            call.Check(Native.syn_entity_get_all_components(call.World, Handle, default, out uint count));
            var components = new ulong[count];
            call.Check(Native.syn_entity_get_all_components(call.World, Handle, components, out _));
            var found = new List<UnknownComponent>();
            foreach (ulong component in components)
            {
                var info = new syn_component_info { size = Size.Of<syn_component_info>() };
                call.Check(Native.syn_component_get_info(call.World, component, ref info));
                ComponentType? type = World.FindType(info.type_id);
                List<UnknownValue> values = ReadUnknownValues(call, component);
                if (type == null || values.Count > 0)
                {
                    found.Add(new UnknownComponent(info, type, values));
                }
            }

            return found;
        }

        private static List<UnknownValue> ReadUnknownValues(Call call, ulong component)
        {
            var values = new List<UnknownValue>();
            var info = new syn_value_info { size = Size.Of<syn_value_info>() };
            uint cursor = 0;
            while (call.Check(Native.syn_component_next_value(call.World, component, ref cursor, ref info)))
            {
                if (!info.known)
                {
                    call.Check(Native.syn_component_format_value(call.World, component, info.key, info.value.Type, out Slice json));
                    values.Add(new UnknownValue(info, json.Decode()));
                }
            }

            return values;
        }
    }
}
