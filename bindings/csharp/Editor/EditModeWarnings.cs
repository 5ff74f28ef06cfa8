using UnityEditor;

namespace Syntity.EditorTools
{
    /// <summary>Has warnings reach the console outside play mode too, as for an editor script's export.</summary>
    [InitializeOnLoad]
    internal static class EditModeWarnings
    {
        static EditModeWarnings() => UnityConsole.ShowWarnings();
    }
}
