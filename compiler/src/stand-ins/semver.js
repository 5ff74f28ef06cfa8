// For semver, with which plug-ins find the newest of several copies. The bundle has one of each.
export const lt = () => false;
