namespace Syntity.Interop
{
    /// <summary>For the <c>size</c> that a growable C struct starts with.</summary>
    internal static class Size
    {
        public static unsafe uint Of<T>() where T : unmanaged => (uint)sizeof(T);
    }
}
