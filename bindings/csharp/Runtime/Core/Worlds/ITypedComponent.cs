namespace Syntity
{
    /// <summary>
    /// A struct that gives one component type named, typed properties, for use as in
    /// <c>entity.AddComponent&lt;T&gt;()</c>.
    /// </summary>
    /// <remarks>
    /// <see cref="Type"/> and <see cref="Wrap"/> are called on the struct's default value. That needs
    /// no reflection, so it survives trimming and IL2CPP, and it allocates nothing.
    /// </remarks>
    /// <typeparam name="TSelf">The struct itself.</typeparam>
    public interface ITypedComponent<TSelf> where TSelf : struct, ITypedComponent<TSelf>
    {
        /// <summary>The typeId, or the name of an interface.</summary>
        TypeRef Type { get; }

        /// <summary>The component that is wrapped.</summary>
        EntityComponent Component { get; }

        /// <summary>Makes a wrapper around a component of <see cref="Type"/>.</summary>
        TSelf Wrap(EntityComponent component);
    }
}
