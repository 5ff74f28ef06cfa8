using UnityEditor;
using UnityEngine;

namespace Syntity.EditorTools
{
    /// <summary>In Play, shows the connection and the peers below the settings.</summary>
    [CustomEditor(typeof(SyntitySpace))]
    internal sealed class SyntitySpaceEditor : Editor
    {
        public override bool RequiresConstantRepaint() => Application.isPlaying;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            var space = (SyntitySpace)target;
            if (!space.IsOpen)
            {
                return;
            }

            ConnectionInfo connection = space.World.Connection;
            bool isCutOff = connection.State is ConnectionState.Reconnecting or ConnectionState.Closed;
            EditorGUILayout.HelpBox(connection.ToString(), isCutOff ? MessageType.Warning : MessageType.Info);
            foreach (Peer peer in space.World.Peers)
            {
                EditorGUILayout.LabelField($"Peer {peer.Id}", $"{peer.Name} ({peer.Role})");
            }
        }
    }
}
