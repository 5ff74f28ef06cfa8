// The Emscripten library under machine_hosted.c. The package supplies Module.syntityPlugins(), whose
// functions take the same arguments and never throw.
mergeInto(LibraryManager.library, {
  syn_hosted_open: function (machine, module, length, mostPages, outText) {
    return Module.syntityPlugins().open(machine, module, length, mostPages, outText);
  },
  syn_hosted_call: function (machine, point, tag, dt, fuel, outText) {
    return Module.syntityPlugins().call(machine, point, tag, dt, fuel, outText);
  },
  syn_hosted_copy: function (machine, address, bytes, length, toModule) {
    return Module.syntityPlugins().copy(machine, address, bytes, length, toModule);
  },
  syn_hosted_close: function (machine) {
    Module.syntityPlugins().close(machine);
  },
});
