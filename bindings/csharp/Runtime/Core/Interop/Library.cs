namespace Syntity.Interop
{
    /// <summary>The native library that the generated wrapper calls.</summary>
    internal static class Library
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        // These players link native code into the program itself.
        public const string Name = "__Internal";
#else
        public const string Name = "syntity_csharp";
#endif
    }
}
