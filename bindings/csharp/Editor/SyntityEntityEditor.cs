using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Syntity.EditorTools
{
    /// <summary>In Play, shows and edits an entity's components, as their schemas describe them.</summary>
    [CustomEditor(typeof(SyntityEntity))]
    internal sealed class SyntityEntityEditor : Editor
    {
        private string _refusal = "";
        private Action? _edit;

        public override bool RequiresConstantRepaint() => Application.isPlaying;

        public override void OnInspectorGUI()
        {
            var behaviour = (SyntityEntity)target;
            if (!behaviour.IsBound)
            {
                DrawDefaultInspector();
                if (behaviour.Lifetime == Lifetime.Persistent && behaviour.Key.Length == 0 && behaviour.PlacedKey.Length > 0)
                {
                    EditorGUILayout.LabelField(new GUIContent("Automatic Key", "Paste it into Key to give another object this entity."));
                    EditorGUILayout.SelectableLabel(behaviour.PlacedKey);
                }

                EditorGUILayout.HelpBox("Its components show here in Play, once the space has loaded.", MessageType.Info);
                return;
            }

            Entity entity = behaviour.Entity;
            EditorGUILayout.LabelField("Id", entity.Id.ToString());
            if (entity.Owner is string owner)
            {
                EditorGUILayout.LabelField("Owner", owner);
            }

            foreach (EntityComponent component in entity.Components)
            {
                DrawComponent(component);
            }

            DrawAddMenu(entity);
            if (_refusal.Length > 0)
            {
                EditorGUILayout.HelpBox(_refusal, MessageType.Error);
            }

            ApplyEdit();
        }

        private static string TitleOf(EntityComponent component)
        {
            uint holder = component.Entity.GetHolder(component.Type);
            Peer? peer = holder == 0 ? null : component.World.Peers.FirstOrDefault(candidate => candidate.Id == holder);
            return $"{component.Type} {component.Name}".TrimEnd() + (peer == null ? "" : $", held by {peer.Name}");
        }

        private void DrawComponent(EntityComponent component)
        {
            string? locked = component.Entity.WhyNot(Deed.Write, component.Type);
            EditorGUILayout.Space();
            EditorGUI.BeginDisabledGroup(locked != null);
            EditorGUILayout.BeginHorizontal();
            EditorGUILayout.LabelField(new GUIContent(TitleOf(component), locked ?? component.Type.Description), EditorStyles.boldLabel);
            if (GUILayout.Button(new GUIContent("Remove", component.Type.ToString()), GUILayout.ExpandWidth(false)))
            {
                _edit = component.Remove;
            }

            EditorGUILayout.EndHorizontal();
            foreach (Property property in component.Type.Properties)
            {
                // A colour does not come back from its control bit for bit, so comparing would write each frame.
                EditorGUI.BeginChangeCheck();
                PropertyValue value = PropertyControl.Draw(property, component[property.Key]);
                if (EditorGUI.EndChangeCheck())
                {
                    _edit = () => component.SetProperty(property.Key, value);
                }
            }

            EditorGUI.EndDisabledGroup();
        }

        private void DrawAddMenu(Entity entity)
        {
            EditorGUILayout.Space();
            ComponentType[] types = entity.World.Types.Where(type => entity.Can(Deed.Write, type)).ToArray();
            int chosen = EditorGUILayout.Popup(
                new GUIContent("Add"), -1, Array.ConvertAll(types, type => new GUIContent(type.ToString(), type.Description)));
            if (chosen >= 0)
            {
                _edit = () => entity.AddComponent(types[chosen]);
            }
        }

        // Last, since Unity wants the same controls from the start of a pass to its end.
        private void ApplyEdit()
        {
            Action? edit = _edit;
            _edit = null;
            try
            {
                edit?.Invoke();
                _refusal = edit == null ? _refusal : "";
            }
            catch (SyntityException refusal)
            {
                _refusal = refusal.Message;
            }
        }
    }
}
