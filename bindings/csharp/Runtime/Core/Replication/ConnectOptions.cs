using System;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>Settings for joining a space. Each starts at its default.</summary>
    public sealed class ConnectOptions
    {
        private syn_connect_options _options;

        public ConnectOptions() => Native.syn_connect_options_init(ref _options, Size.Of<syn_connect_options>());

        /// <summary>What other peers see.</summary>
        public string? Name { get; set; }

        /// <summary>For a server that has a secret: see <c>syntity token</c>.</summary>
        public string? Token { get; set; }

        /// <summary>Whom to act as. Like <see cref="Role"/> and <see cref="Groups"/>, it takes an admin's token or a server with no secret.</summary>
        public string? User { get; set; }

        /// <summary>The role to act with. By default that is Write if a user or a group is named, and else the token's.</summary>
        public Role? Role
        {
            get => _options.has_role ? _options.role : null;
            set => (_options.has_role, _options.role) = (value.HasValue, value.GetValueOrDefault());
        }

        /// <summary>The groups to act as a member of.</summary>
        public IReadOnlyList<string>? Groups { get; set; }

        /// <summary>A file of the roots to trust for <c>wss://</c>, in place of the system's.</summary>
        public string? CaFile { get; set; }

        /// <summary>The part of the space to join with, as after <see cref="World.SetInterest"/>. Exports and imports ignore it.</summary>
        public Interest? Interest { get; set; }

        /// <summary>The most batches a second. The default, 0, sends one each tick or poll.</summary>
        public uint SendRate
        {
            get => _options.send_rate;
            set => _options.send_rate = value;
        }

        /// <summary>Run Local scripts, and offer to run others. True by default.</summary>
        public bool RunScripts
        {
            get => _options.run_scripts;
            set => _options.run_scripts = value;
        }

        /// <summary>Be preferred as a runner of scripts, as <c>syntity run</c> is. False by default.</summary>
        public bool Headless
        {
            get => _options.headless;
            set => _options.headless = value;
        }

        /// <summary>Come back after a lost connection. True by default. The first attempt is never repeated.</summary>
        public bool Reconnect
        {
            get => _options.reconnect;
            set => _options.reconnect = value;
        }

        /// <summary>Restate components in events as authority moves. True by default.</summary>
        public bool DynamicComponents
        {
            get => _options.dynamic_components;
            set => _options.dynamic_components = value;
        }

        /// <summary>Report this world's own edits as events. True by default.</summary>
        public bool OwnEvents
        {
            get => _options.own_events;
            set => _options.own_events = value;
        }

        /// <summary>Fail with <see cref="Status.NotFound"/> in place of making the space. False by default.</summary>
        public bool MustExist
        {
            get => _options.must_exist;
            set => _options.must_exist = value;
        }

        /// <summary>The options in the library's form, whose texts live until this is disposed.</summary>
        internal readonly ref struct Lent
        {
            private readonly Utf8Text _name;
            private readonly Utf8Text _token;
            private readonly Utf8Text _caFile;
            private readonly Utf8Text _user;
            private readonly Utf8Text _groups;

            public Lent(ConnectOptions? given)
            {
                given ??= new ConnectOptions();
                _groups = new Utf8Text(CommaList.Join(given.Groups, "group must be a name", nameof(Groups)), nameof(Groups));
                _user = new Utf8Text(given.User ?? "", nameof(User));
                _name = new Utf8Text(given.Name ?? "", nameof(Name));
                _token = new Utf8Text(given.Token ?? "", nameof(Token));
                _caFile = new Utf8Text(given.CaFile ?? "", nameof(CaFile));

                syn_connect_options options = given._options;
                options.name = _name.Slice;
                options.token = _token.Slice;
                options.ca_file = _caFile.Slice;
                options.user = _user.Slice;
                options.groups = _groups.Slice;
                Options = options;
            }

            public syn_connect_options Options { get; }

            public void Dispose()
            {
                _name.Dispose();
                _token.Dispose();
                _caFile.Dispose();
                _user.Dispose();
                _groups.Dispose();
            }
        }
    }
}
