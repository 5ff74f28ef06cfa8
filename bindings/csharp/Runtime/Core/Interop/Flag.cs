namespace Syntity.Interop
{
    /// <summary>A C bool. A struct that held a C# bool would need marshalling.</summary>
    internal readonly struct Flag
    {
        public readonly byte Byte;

        public Flag(byte value) => Byte = value;

        public static implicit operator bool(Flag flag) => flag.Byte != 0;

        public static implicit operator Flag(bool value) => new Flag(value ? (byte)1 : (byte)0);
    }
}
