using Syntity.Interop;

namespace Syntity
{
    /// <summary>What a <see cref="WorldEvent"/> reports.</summary>
    public enum EventKind
    {
        /// <summary>Events were dropped here: read the world afresh.</summary>
        Overflow = syn_event_kind.SYN_EVENT_OVERFLOW,

        /// <summary>Comes before the entity's other events.</summary>
        EntityCreated = syn_event_kind.SYN_EVENT_ENTITY_CREATED,

        /// <summary>Follows the removal of its components.</summary>
        EntityDestroyed = syn_event_kind.SYN_EVENT_ENTITY_DESTROYED,

        /// <summary>Also follows the creation of an entity with a parent.</summary>
        ParentChanged = syn_event_kind.SYN_EVENT_PARENT_CHANGED,

        /// <summary>Of the entity; with a component, of that one's name or number.</summary>
        NameChanged = syn_event_kind.SYN_EVENT_NAME_CHANGED,

        /// <summary>Stands for all of the component's values.</summary>
        ComponentAdded = syn_event_kind.SYN_EVENT_COMPONENT_ADDED,

        /// <summary>The handle is stale, but the type and the number say what it was.</summary>
        ComponentRemoved = syn_event_kind.SYN_EVENT_COMPONENT_REMOVED,

        /// <summary>Read the new value through the component.</summary>
        PropertyChanged = syn_event_kind.SYN_EVENT_PROPERTY_CHANGED,

        /// <summary>A name and a text, from a peer.</summary>
        Message = syn_event_kind.SYN_EVENT_MESSAGE,

        /// <summary>A name and a text, on a component.</summary>
        Action = syn_event_kind.SYN_EVENT_ACTION,

        /// <summary>This peer now holds the type on the entity.</summary>
        AuthorityGained = syn_event_kind.SYN_EVENT_AUTHORITY_GAINED,

        /// <summary>This peer held it until now.</summary>
        AuthorityLost = syn_event_kind.SYN_EVENT_AUTHORITY_LOST,

        /// <summary>It passed among others, to a peer or to none.</summary>
        AuthorityChanged = syn_event_kind.SYN_EVENT_AUTHORITY_CHANGED,

        /// <summary>A peer with its name, and its user as the text.</summary>
        PeerJoined = syn_event_kind.SYN_EVENT_PEER_JOINED,

        /// <summary>A peer's session has ended.</summary>
        PeerLeft = syn_event_kind.SYN_EVENT_PEER_LEFT,

        /// <summary>The server refused an edit: a status, and why as the text.</summary>
        Refused = syn_event_kind.SYN_EVENT_REFUSED,

        /// <summary>A new connection state, with a status and a text that say why.</summary>
        Connection = syn_event_kind.SYN_EVENT_CONNECTION,

        /// <summary>A script threw or was stopped, here or on the peer that runs it: a status and a text.</summary>
        ScriptError = syn_event_kind.SYN_EVENT_SCRIPT_ERROR,

        /// <summary>The world's <see cref="World.Types"/> have changed.</summary>
        SchemaChanged = syn_event_kind.SYN_EVENT_SCHEMA_CHANGED,
    }

    /// <summary>Who brought an event about.</summary>
    public enum EventOrigin
    {
        /// <summary>This program.</summary>
        Local = syn_origin.SYN_ORIGIN_LOCAL,

        /// <summary>A script that runs in this world.</summary>
        Script = syn_origin.SYN_ORIGIN_SCRIPT,

        /// <summary>Another peer, or the server itself for peer 0.</summary>
        Peer = syn_origin.SYN_ORIGIN_PEER,

        /// <summary>An edit of this world was refused, or stopped applying.</summary>
        Rollback = syn_origin.SYN_ORIGIN_ROLLBACK,
    }

    /// <summary>Why an event is reported.</summary>
    public enum EventCause
    {
        /// <summary>Somebody changed something.</summary>
        Edit = syn_cause.SYN_CAUSE_EDIT,

        /// <summary>The space was loaded.</summary>
        Snapshot = syn_cause.SYN_CAUSE_SNAPSHOT,

        /// <summary>A component is restated as authority moves: nothing is new.</summary>
        Authority = syn_cause.SYN_CAUSE_AUTHORITY,

        /// <summary>The types changed, so that a component's type became known or unknown.</summary>
        Schema = syn_cause.SYN_CAUSE_SCHEMA,

        /// <summary>It has entered or left this world's view, and not the space.</summary>
        Interest = syn_cause.SYN_CAUSE_INTEREST,
    }
}
