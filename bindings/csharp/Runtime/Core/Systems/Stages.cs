namespace Syntity
{
    /// <summary>The stages that every world starts with, in the order that a tick runs them.</summary>
    public static class Stages
    {
        /// <summary>Its systems run once.</summary>
        public const string Init = "init";

        public const string PreUpdate = "pre_update";

        /// <summary>Scripts run here, first of priority 0.</summary>
        public const string Update = "update";

        public const string PostUpdate = "post_update";
    }
}
