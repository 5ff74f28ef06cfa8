// The Emscripten library under compiler_hosted.c. The package supplies
// Module.syntityCompile(source, limitMs), which gives {status, line, text} and never throws.
mergeInto(LibraryManager.library, {
  $SynCompiled: { bytes: null },

  syn_host_compile__deps: ["$SynCompiled"],
  syn_host_compile: function (source, length, limitMs, outLine, outLength) {
    var bytes = HEAPU8.slice(source >>> 0, (source >>> 0) + length);
    var result = Module.syntityCompile(new TextDecoder().decode(bytes), limitMs);
    SynCompiled.bytes = new TextEncoder().encode(result.text);
    HEAPU32[outLine >>> 2] = result.line;
    HEAPU32[outLength >>> 2] = SynCompiled.bytes.length;
    return result.status;
  },

  syn_host_take_compiled__deps: ["$SynCompiled"],
  syn_host_take_compiled: function (outBytes) {
    if (outBytes) {
      HEAPU8.set(SynCompiled.bytes, outBytes >>> 0);
    }
    SynCompiled.bytes = null;
  },
});
