using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Syntity.Unity.Editor")]
