using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>The bar across the top, which says what is wrong.</summary>
    public sealed class Notice : MonoBehaviour
    {
        /// <summary>Stays until it is replaced. An empty text takes it away.</summary>
        public string Outage { get; set; } = "";

        /// <summary>Stays until the visitor tries something else.</summary>
        public string Problem { get; set; } = "";

        private void OnGUI()
        {
            string text = $"{Outage}\n{Problem}".Trim();
            if (text.Length > 0)
            {
                var bar = new Rect(0, 0, Screen.width, Screen.height / 8f);
                GUI.color = new Color(0.7f, 0.1f, 0.1f);
                GUI.DrawTexture(bar, Texture2D.whiteTexture);
                GUI.color = new Color(1, 1, 1);
                var style = new GUIStyle(GUI.skin.label) { alignment = TextAnchor.MiddleCenter, fontSize = Screen.height / 36, richText = false };
                GUI.Label(bar, text, style);
            }
        }
    }
}
