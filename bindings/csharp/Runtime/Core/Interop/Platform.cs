namespace Syntity.Interop
{
    internal static class Platform
    {
        /// <summary>
        /// A WebGL player has one thread and no timers, and hears the network only between frames.
        /// </summary>
        public static bool IsWebGl =>
#if UNITY_WEBGL && !UNITY_EDITOR
            true;
#else
            false;
#endif
    }
}
