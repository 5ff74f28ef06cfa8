using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    public sealed partial class World
    {
        /// <summary>The world as a scene, in canonical JSON. Local entities are left out.</summary>
        public string ToJson() => SceneOf(0);

        /// <summary>
        /// Merges a scene into the world, or nothing of it if it is invalid. Ids are kept: what exists
        /// takes the scene's values, and what the scene does not mention stays.
        /// </summary>
        public void LoadJson(string scene)
        {
            using var text = new Utf8Text(scene, nameof(scene));
            LoadJson(text.Slice.Bytes);
        }

        /// <summary>Merges a scene that is in UTF-8 or UTF-16, as <see cref="LoadJson(string)"/> does.</summary>
        public void LoadJson(ReadOnlySpan<byte> scene)
        {
            using Call call = Gate.Enter();
            call.Check(Native.syn_scene_load(call.World, scene));
        }

        /// <summary>Makes a scene's entities with new ids, or none of them if an override is refused.</summary>
        /// <param name="prefab">The scene. One with several roots gets a new root above them.</param>
        /// <param name="parent">What to put it under.</param>
        /// <param name="overrides">Values by their paths below the root, such as "Arm/Bulb/Light.range".</param>
        /// <param name="name">The root's. By default it keeps the prefab's.</param>
        /// <returns>The root.</returns>
        public Entity Instantiate(
            string prefab, Entity? parent = null, IEnumerable<KeyValuePair<string, PropertyValue>>? overrides = null,
            string? name = null)
        {
            using var text = new Utf8Text(prefab, nameof(prefab));
            return Instantiate(text.Slice.Bytes, parent, overrides, name);
        }

        /// <inheritdoc cref="Instantiate(string, Entity?, IEnumerable{KeyValuePair{string, PropertyValue}}, string)"/>
        public unsafe Entity Instantiate(
            ReadOnlySpan<byte> prefab, Entity? parent = null, IEnumerable<KeyValuePair<string, PropertyValue>>? overrides = null,
            string? name = null)
        {
            using var memory = new NativeOverrides();
            Slice converted = overrides == null ? default : memory.Convert(overrides);
            Slice rootName = memory.Encode(name ?? "", nameof(name));
            using Call call = Gate.Enter();
            call.Check(Native.syn_scene_instantiate_with(
                call.World, prefab, HandleOf(parent), name == null ? null : &rootName, converted, out ulong root));
            return new Entity(this, root);
        }

        internal string SceneOf(ulong root)
        {
            using Call call = Gate.Enter();
            call.Check(Native.syn_scene_save(call.World, root, out Slice scene));
            return scene.Decode();
        }
    }
}
