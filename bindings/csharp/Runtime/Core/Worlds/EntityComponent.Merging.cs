using Syntity.Interop;

namespace Syntity
{
    public readonly partial struct EntityComponent
    {
        /// <summary>Adds to a number. What other peers add meanwhile counts too.</summary>
        /// <exception cref="ValidationException">The schema does not allow the sum. Nothing has changed.</exception>
        public void Increment(PropertyRef property, long amount)
        {
            using Call call = Enter();
            call.Check(Native.syn_increment_int(call.World, Handle, property.Resolve(call, Handle), amount));
        }

        /// <inheritdoc cref="Increment(PropertyRef, long)"/>
        public void Increment(PropertyRef property, double amount)
        {
            using Call call = Enter();
            call.Check(Native.syn_increment(call.World, Handle, property.Resolve(call, Handle), amount));
        }

        /// <summary>Adds an item at the end of a list. What other peers append meanwhile stays.</summary>
        public void Append(PropertyRef property, PropertyValue item)
        {
            using var memory = new NativeOverrides();
            NativeValue value = item.ToNative(memory);
            using Call call = Enter();
            call.Check(Native.syn_append_item(call.World, Handle, property.Resolve(call, Handle), value));
        }

        /// <summary>Removes the item of a list that is at <paramref name="index"/> here and now, wherever it goes meanwhile.</summary>
        public void RemoveAt(PropertyRef property, int index)
        {
            using Call call = Enter();
            call.Check(Native.syn_remove_item(call.World, Handle, property.Resolve(call, Handle), index));
        }

        /// <summary>Has the server refuse the open transaction if the property is not as it is here now.</summary>
        public void Require(PropertyRef property)
        {
            using Call call = Enter();
            call.Check(Native.syn_component_require(call.World, Handle, property.Resolve(call, Handle)));
        }
    }
}
